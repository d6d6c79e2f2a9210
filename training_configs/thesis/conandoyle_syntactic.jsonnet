local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

profiles.thesis(corpora.conandoyle, 'syntactic')
+ profiles.trees(profiles.parsers.thesis)
