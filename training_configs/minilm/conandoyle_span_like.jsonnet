local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

profiles.cpu(
  corpora.conandoyle, 'span_like', profiles.encoders.minilm, warmup_steps=40, hidden_dim=256
)
