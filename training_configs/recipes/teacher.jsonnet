local assertions = import 'assertions.libsonnet';

assertions.hybrid(
  { name: 'FacebookAI/roberta-large', lr: 3e-5 },
  assertions.labelled + [assertions.data('public'), assertions.data('affixes')],
  epochs=4,
  batch_size=64,
  cue_free_share=0.25,
)
