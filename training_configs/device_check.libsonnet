// What `negation-parsing check-device` trains: each kind of model, briefly, on its usual profile.
// `data` is a folder in which the command has written a treebank and sentences with targets.
local corpora = import 'corpora.libsonnet';
local profiles = import 'profiles.libsonnet';
local assertions = import 'recipes/assertions.libsonnet';

function(encoder_name, data, steps, cuda_device, packing=false)
  local encoder = profiles.encoders.minilm { name: encoder_name };
  local sample = corpora.sample;
  local treebank = { train: data + '/train.conllu', dev: data + '/dev.conllu' };
  local parser = profiles.cpu(sample, encoder=encoder, cue_free_share=1);
  // Two epochs, so that training goes on after a validation and a checkpoint.
  local brief(share=1) = {
    data_loader+: { batches_per_epoch: std.ceil(share * steps / 2) },
    trainer+: { num_epochs: 2, cuda_device: cuda_device },
  };
  {
    parser: parser + brief(),
    hybrid: parser + profiles.hybrid + brief(),
    targets: assertions.hybrid(encoder, [sample.train, data + '/train.jsonl'], 2, 16, 1) + brief(1.5) + {
      model+: { narrow_upper: { size: 96, layers: 2, heads: 4, feed_forward: 192 } },
    },
    negbert: parser + profiles.negbert(sample) + brief(),
    ud: profiles.syntax(treebank, encoder) + brief(0.25),
    multitask: parser + profiles.multitask(treebank) + brief(),
    // The thesis's rate is for a large encoder and thousands of steps.
    thesis: profiles.thesis(sample, encoder=encoder_name) + brief() + {
      // The other kinds pad their batches, so this one tries packing, if the encoder allows it.
      model+: { encoder+: { packing: packing } },
      trainer+: { learning_rate_scheduler+: { factor: 15 * super.factor } },
    },
  }
