// What the packaged models share. `negation-parsing build-model packaged` prepares the files that they read.
local assertions = import 'assertions.libsonnet';

{
  student(train, model, epochs, max_tokens=2400):: {
    type: 'negation',
    random_seed: 1,
    numpy_seed: 1,
    pytorch_seed: 1,
    dataset_reader: { type: 'negation_documents' },
    train_data_path: train,
    data_loader: {
      batch_sampler: { type: 'max_tokens_sampler', max_tokens: max_tokens, sorting_keys: ['documents'], padding_noise: 0.05 },
    },
    include_in_archive: ['bundle/*'],
    model: { type: 'negation_bilstm', layers: 3, bfloat16: 'auto' } + model,
    // The rate falls to nothing and the last epoch is kept, so no time goes on validation.
    trainer: {
      cuda_device: -1,
      num_epochs: epochs,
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
  },

  // A language that has a corpus of cues and scopes. `teacher` is a config that trains on its
  // training split, and `corpus` is its name without a split.
  from_corpus(corpus, teacher, phenomena=['negation'], epochs=12)::
    local language = teacher.dataset_reader.language;
    $.student(std.map(assertions.data, ['documents', 'pseudo_labelled']), {
      word_pieces: 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2',
      words: '$NEGATION_RUNS/data/words.txt',
      language: language,
      phenomena: phenomena,
      scoped: phenomena,
      scopes_are_targets: true,
      scope_size: 96,
      most_pieces: 18000,
      dropout: 0.3,
      word_noise: 0.03,
    }, epochs, max_tokens=1200) + {
      dataset_reader+: { language: language },
      corpus:: corpus,
      teacher:: teacher,
    },
}
