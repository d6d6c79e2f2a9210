// The distilled student, after a few more epochs on the gold data alone.
local corpora = import 'corpora.libsonnet';
local profiles = import 'profiles.libsonnet';

profiles.cpu(
  corpora.conandoyle, encoder=profiles.encoders.minilm { lr: 1e-4 }, epochs=3,
  warmup_steps=40, hidden_dim=256
) {
  model+: { start_from: '$NEGATION_RUNS/conandoyle_distilled_seed1/model.tar.gz' },
  trainer+: { optimizer+: { lr: 5e-4 } },
}
