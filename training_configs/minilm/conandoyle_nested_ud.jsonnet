local corpora = import '../corpora.libsonnet';
local profiles = (import '../profiles.libsonnet').recorded;

profiles.cpu(corpora.conandoyle, 'nested', profiles.encoders.minilm)
+ profiles.syntactic_encoder(profiles.parsers.minilm)
