local corpora = import 'corpora.libsonnet';
local profiles = import 'profiles.libsonnet';

profiles.cpu(corpora.conandoyle, 'direct', warmup_steps=40, hidden_dim=256) {
  train_data_path: [super.train_data_path, corpora.supplement],
}
