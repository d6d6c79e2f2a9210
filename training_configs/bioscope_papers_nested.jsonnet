local corpora = import 'corpora.libsonnet';
local profiles = (import 'profiles.libsonnet').recorded;

profiles.cpu(corpora.bioscope_papers, 'nested', epochs=15) {
  // Here NO is nitric oxide.
  model+: { noise: null },
}
