local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

profiles.cpu(
  corpora.bioscope_papers, 'nested', profiles.encoders.minilm, epochs=10,
  warmup_steps=40, hidden_dim=256
) {
  // Here NO is nitric oxide.
  model+: { noise: null },
}
