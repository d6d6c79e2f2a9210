local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

profiles.cpu(
  corpora.conandoyle, 'syntactic_direct', profiles.encoders.minilm, warmup_steps=40, hidden_dim=256
)
+ profiles.trees(profiles.parsers.minilm)
