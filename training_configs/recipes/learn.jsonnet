// `negation-parsing learn` runs this. It gives `start`, the settings of the export to go on from,
// and `train`, its files of the user's entities and of what the model knows already.
local start = std.parseJson(std.extVar('start'));

{
  random_seed: 1,
  numpy_seed: 1,
  pytorch_seed: 1,
  dataset_reader: { type: 'negation_documents', language: start.language, entities: 'entities' },
  train_data_path: std.parseJson(std.extVar('train')),
  data_loader: {
    batch_sampler: { type: 'max_tokens_sampler', max_tokens: 1000, sorting_keys: ['documents'], padding_noise: 0.1 },
    quiet: true,
  },
  model: start { type: 'negation_bilstm', entity_weight: 10, bfloat16: 'auto' },
  trainer: {
    cuda_device: -1,
    num_epochs: 6,
    grad_norm: 1,
    // Changed vectors would show which words the user's texts have.
    no_grad: ['^vectors\\.'],
    optimizer: { type: 'fused_adamw', lr: 1e-3, weight_decay: 0 },
    learning_rate_scheduler: { type: 'linear_with_warmup_share', warmup_share: 0.05 },
    checkpointer: null,
    run_confidence_checks: false,
  },
}
