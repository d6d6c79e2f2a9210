// The thesis's settings, on the encoder that the CPU profile's runs can be compared with.
local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

profiles.thesis(corpora.conandoyle, 'nested', profiles.encoders.roberta.name) {
  model+: { bfloat16: 'auto', encoder+: { packing: true } },
}
