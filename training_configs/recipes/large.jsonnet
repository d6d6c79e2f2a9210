local profiles = import '../profiles.libsonnet';
local assertions = import 'assertions.libsonnet';

assertions.hybrid(
  profiles.encoders.roberta { lr: 6e-5 },
  assertions.labelled,
  epochs=2,
  batch_size=24,
  cue_free_share=0.05,
)
