// The thesis's settings, on an encoder with which a CPU can train until their patience ends.
local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

profiles.thesis(corpora.conandoyle, 'nested', profiles.encoders.minilm.name) {
  model+: { bfloat16: 'auto', encoder+: { packing: true } },
}
