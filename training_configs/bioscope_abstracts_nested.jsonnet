local corpora = import 'corpora.libsonnet';
local profiles = (import 'profiles.libsonnet').recorded;

profiles.cpu(corpora.bioscope_abstracts, 'nested', epochs=4, cue_free_share=0.1) {
  // Here NO is nitric oxide.
  model+: { noise: null },
}
