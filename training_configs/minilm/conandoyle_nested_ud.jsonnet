local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

profiles.cpu(
  corpora.conandoyle, 'nested', profiles.encoders.minilm, warmup_steps=40, hidden_dim=256
)
+ profiles.syntactic_encoder(profiles.parsers.minilm)
