local corpora = import 'corpora.libsonnet';
local profiles = import 'profiles.libsonnet';

profiles.cpu(
  corpora.sfu, encoder=profiles.encoders.minilm, epochs=3, warmup_steps=40, hidden_dim=256
)
