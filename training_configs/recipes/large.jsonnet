local profiles = import '../profiles.libsonnet';
local assertions = import 'assertions.libsonnet';

assertions.hybrid(
  profiles.encoders.roberta,
  assertions.labelled + [assertions.data('public')],
  epochs=3,
  batch_size=16,
  cue_free_share=0.1,
)
