local corpora = import '../corpora.libsonnet';
local profiles = (import '../profiles.libsonnet').recorded;

profiles.cpu(corpora.conandoyle, 'simple_span', profiles.encoders.minilm)
+ profiles.syntactic_encoder(profiles.parsers.minilm)
