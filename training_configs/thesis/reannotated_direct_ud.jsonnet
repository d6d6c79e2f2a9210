local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

profiles.thesis(corpora.reannotated, 'direct')
+ profiles.syntactic_encoder(profiles.parsers.thesis)
