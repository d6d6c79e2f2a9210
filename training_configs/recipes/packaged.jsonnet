// The packaged model. `negation-parsing build-model packaged` prepares the files that it reads.
local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';
local assertions = import 'assertions.libsonnet';

{
  type: 'negation',
  random_seed: 1,
  numpy_seed: 1,
  pytorch_seed: 1,
  dataset_reader: { type: 'negation_documents' },
  // ConanDoyle-neg is the only source of people's scopes and events, so an epoch reads it four times.
  train_data_path: std.repeat([corpora.conandoyle.train], 4) + [corpora.supplement]
                   + std.map(assertions.data, ['documents', 'pseudo_labelled', 'partly_labelled']),
  data_loader: {
    batch_sampler: { type: 'max_tokens_sampler', max_tokens: 2400, sorting_keys: ['documents'], padding_noise: 0.05 },
  },
  include_in_archive: ['bundle/*'],
  model: {
    type: 'negation_bilstm',
    word_pieces: profiles.encoders.minilm.name,
    phenomena: assertions.phenomena,
    affixes: assertions.affixes,
    layers: 3,
    bfloat16: 'auto',
  },
  // The rate falls to nothing and the last epoch is kept, so no time goes on validation.
  trainer: {
    cuda_device: -1,
    num_epochs: 5,
    grad_norm: 1,
    optimizer: {
      type: 'fused_adamw',
      lr: 3e-3,
      parameter_groups: [[['vectors\\.(corrections|hashed)'], { lr: 4e-3, weight_decay: 0.03 }]],
    },
    learning_rate_scheduler: { type: 'linear_with_warmup_share', warmup_share: 0.03 },
    checkpointer: { type: 'kill_safe', keep_most_recent_by_count: 1 },
    run_confidence_checks: false,
  },
}
