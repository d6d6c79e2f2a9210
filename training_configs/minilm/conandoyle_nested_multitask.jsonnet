local corpora = import '../corpora.libsonnet';
local profiles = (import '../profiles.libsonnet').recorded;

profiles.cpu(corpora.conandoyle, 'nested', profiles.encoders.minilm)
+ profiles.multitask(corpora.ewt, share=0.15)
