local profiles = import '../profiles.libsonnet';
local assertions = import 'assertions.libsonnet';

// The recipe puts a cut-down copy in place of this encoder.
assertions.hybrid(
  profiles.encoders.minilm { lr: 4e-4 },
  assertions.labelled + [assertions.data('model_labelled'), assertions.data('taught')],
  epochs=3,
  batch_size=192,
  cue_free_share=1,
) + {
  data_loader+: { batch_sampler+: { keep_lookalikes: false } },
  model+: {
    encoder+: { hidden_dropout: 0.05, output_dropout: 0.05 },
    scorer+: { hidden_dim: 128, dropout: 0.05 },
  },
  // With this much text, the embeddings have something to learn too.
  trainer+: { no_grad: [] },
}
