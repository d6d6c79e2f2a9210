local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

profiles.cpu(
  corpora.conandoyle, 'nested', profiles.encoders.minilm, warmup_steps=40, hidden_dim=256
)
+ profiles.multitask(corpora.ewt, share=0.15)
