local corpora = import 'corpora.libsonnet';
local profiles = import 'profiles.libsonnet';

profiles.cpu(
  corpora.bioscope_abstracts, encoder=profiles.encoders.minilm, epochs=4, cue_free_share=0.1,
  warmup_steps=40, hidden_dim=256
) {
  // Here NO is nitric oxide.
  model+: { noise: null },
}
