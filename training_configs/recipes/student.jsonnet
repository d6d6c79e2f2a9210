local profiles = import '../profiles.libsonnet';
local assertions = import 'assertions.libsonnet';

// The recipe puts a cut-down copy in place of this encoder.
assertions.hybrid(
  profiles.encoders.minilm { lr: 3e-4 },
  // Model-labelled sentences count twice, or the teacher's many would drown them.
  assertions.labelled + std.map(assertions.data, ['model_labelled', 'variants', 'taught']),
  epochs=3,
  batch_size=64,
  cue_free_share=0.5,
) + {
  model+: {
    // A model this small, with this much text, has little to gain from dropout.
    encoder+: { hidden_dropout: 0, output_dropout: 0 },
    scorer+: { hidden_dim: 96, dropout: 0 },
    narrow_upper: { size: 128, layers: 3, heads: 4, feed_forward: 256 },
  },
}
