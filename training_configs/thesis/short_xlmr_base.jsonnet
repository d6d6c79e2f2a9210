local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

profiles.thesis(corpora.conandoyle, 'nested', 'FacebookAI/xlm-roberta-base') {
  // Only long enough to see that the profile learns.
  trainer+: { num_epochs: 3 },
  model+: { bfloat16: 'auto' },
}
