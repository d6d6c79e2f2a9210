local corpora = import '../corpora.libsonnet';
local profiles = (import '../profiles.libsonnet').recorded;

profiles.cpu(corpora.reannotated, 'nested', profiles.encoders.minilm)
