local corpora = import '../corpora.libsonnet';
local profiles = (import '../profiles.libsonnet').recorded;

profiles.cpu(corpora.conandoyle, 'span_like', profiles.encoders.minilm)
+ profiles.syntactic_encoder(profiles.parsers.minilm)
