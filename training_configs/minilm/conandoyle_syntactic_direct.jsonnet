local corpora = import '../corpora.libsonnet';
local profiles = (import '../profiles.libsonnet').recorded;

profiles.cpu(corpora.conandoyle, 'syntactic_direct', profiles.encoders.minilm)
+ profiles.trees(profiles.parsers.minilm)
