local corpora = import '../corpora.libsonnet';
local profiles = (import '../profiles.libsonnet').recorded;

profiles.cpu(corpora.bioscope_papers, 'nested', profiles.encoders.minilm, epochs=10) {
  // Here NO is nitric oxide.
  model+: { noise: null },
}
