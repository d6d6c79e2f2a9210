local corpora = import 'corpora.libsonnet';
local profiles = (import 'profiles.libsonnet').recorded;

profiles.cpu(corpora.conandoyle, 'direct') {
  train_data_path: [super.train_data_path, corpora.supplement],
}
