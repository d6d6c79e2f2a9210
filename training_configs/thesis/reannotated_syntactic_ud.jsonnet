local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

profiles.thesis(corpora.reannotated, 'syntactic')
+ profiles.trees(profiles.parsers.thesis)
+ profiles.syntactic_encoder(profiles.parsers.thesis)
