// A weak baseline on purpose, to see whether syntactic pre-training repairs one.
local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

profiles.cpu(
  corpora.conandoyle, 'nested', profiles.encoders.minilm, epochs=12,
  warmup_steps=40, hidden_dim=256
)
+ profiles.first(corpora.conandoyle.train_sentences / 4)
