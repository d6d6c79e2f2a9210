local profiles = import '../profiles.libsonnet';
local assertions = import 'assertions.libsonnet';

// The recipe puts a cut-down copy in place of this encoder.
assertions.hybrid(
  profiles.encoders.minilm { lr: 3e-4 },
  assertions.labelled + [assertions.data('taught')],
  epochs=3,
  batch_size=64,
  cue_free_share=1,
) + {
  data_loader+: { batch_sampler+: { keep_lookalikes: false } },
  model+: {
    // With this much text, there is little to gain from dropout.
    encoder+: { hidden_dropout: 0, output_dropout: 0 },
    scorer+: { hidden_dim: 96, dropout: 0 },
    narrow_upper: { size: 128, layers: 3, heads: 4, feed_forward: 256 },
  },
}
