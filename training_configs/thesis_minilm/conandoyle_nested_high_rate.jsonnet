// Tests whether the thesis's learning rate, chosen for a far larger encoder, holds MiniLM back.
// Only the rate differs: it peaks where the CPU profile's does for this encoder.
local profiles = import '../profiles.libsonnet';
local lr = profiles.encoders.minilm.lr;

(import 'conandoyle_nested.jsonnet') {
  trainer+: {
    optimizer+: { lr: lr },
    learning_rate_scheduler+: { factor: lr * std.sqrt(self.warmup_steps) },
  },
}
