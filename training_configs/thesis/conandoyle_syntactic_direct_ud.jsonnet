local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

profiles.thesis(corpora.conandoyle, 'syntactic_direct')
+ profiles.trees(profiles.parsers.thesis)
+ profiles.syntactic_encoder(profiles.parsers.thesis)
