// The reader's `phenomenon` is a name, a list of names, or 'both'.
local phenomena(setting) =
  if std.isArray(setting) then setting
  else if setting == 'both' then ['negation', 'speculation']
  else [setting];

local common(corpus, mapping, phenomenon, seed) = {
  type: 'negation',
  tensorboard: false,
  random_seed: seed,
  numpy_seed: seed,
  pytorch_seed: seed,
  dataset_reader: { type: 'negation_corpus', mapping: mapping, phenomenon: phenomenon }
                  + (if std.objectHas(corpus, 'reannotated') then { reannotated: corpus.reannotated } else {}),
  train_data_path: corpus.train,
  validation_data_path: corpus.dev,
  // In corpus order, so that predictions line up with gold. The model sorts each batch itself.
  validation_data_loader: { batch_size: 512, shuffle: false },
  evaluation: { batch_serializer: { type: 'negation_jsonl' } },
  include_in_archive: ['bundle/*'],
  trainer: {
    cuda_device: -1,
    validation_metric: [
      if name == 'negation' then '+full_negation_f1' else '+%s_full_negation_f1' % name
      for name in phenomena(phenomenon)
    ],
    checkpointer: { type: 'kill_safe', keep_most_recent_by_count: 1 },
    callbacks: [{ type: 'keep_random_state' }, { type: 'learn_gate' }],
    run_confidence_checks: false,
  },
};

// A training reader, less what it does to the data.
local for_evaluation(reader) = reader {
  type: if super.type == 'negation_distillation' then 'negation_corpus' else super.type,
  scheme:: null,
  teacher:: null,
  raw_text:: null,
  device:: null,
  gate:: null,
  max_tokens:: null,
  max_instances:: null,
};

{
  encoders: {
    minilm: { name: 'sentence-transformers/all-MiniLM-L6-v2', lr: 2e-4 },
    roberta: { name: 'FacebookAI/roberta-base', lr: 5e-5 },
    modernbert: { name: 'answerdotai/ModernBERT-base', lr: 5e-5 },
    bert: { name: 'google-bert/bert-base-uncased', lr: 5e-5 },
  },

  // The default: made to finish on a CPU. Without `warmup_steps`, the rate rises for a tenth of the
  // run. Without `hidden_dim`, the scorer has the size of the one in `start_from`, or else 256.
  cpu(
    corpus,
    mapping='nested',
    encoder=$.encoders.roberta,
    phenomenon='negation',
    epochs=6,
    cue_free_share=0.15,
    seed=1,
    warmup_steps=null,
    hidden_dim=null,
  ):: common(corpus, mapping, phenomenon, seed) {
    data_loader: {
      batch_sampler: { type: 'negation', batch_size: 16, cue_free_share: cue_free_share },
    },
    model: {
      type: 'negation_graph_parser',
      encoder: { model_name: encoder.name, attention_dropout: 0 },
      scorer: { [if hidden_dim != null then 'hidden_dim']: hidden_dim, dropout: 0.2, use_distance: true },
      noise: { shouted_cues: 0.05, lower_case: 0.05, no_full_stop: 0.1 },
      bfloat16: 'auto',
    },
    trainer+: {
      num_epochs: epochs,
      no_grad: ['word_embeddings|tok_embeddings'],
      grad_norm: 1,
      optimizer: {
        type: 'fused_adamw',
        lr: 1e-3,
        // A distributed run puts "module." before each name.
        parameter_groups: [[['^(module\\.)?encoder\\.transformer\\.'], { lr: encoder.lr }]],
      },
      learning_rate_scheduler:
        if warmup_steps == null then { type: 'linear_with_warmup_share', warmup_share: 0.1 }
        else { type: 'linear_with_warmup', warmup_steps: warmup_steps },
    },
  },

  // A dependency parser on the CPU profile. `frozen_layers` spares their share of the backward pass.
  // At a higher rate the encoder parses better, but is a worse start for negation.
  syntax(treebank, encoder=$.encoders.roberta, epochs=2, frozen_layers=0, seed=1, warmup_steps=null)::
    $.cpu(treebank, encoder=encoder { lr: 5e-5 }, epochs=epochs, seed=seed, warmup_steps=warmup_steps) {
      dataset_reader: { type: 'ud_treebank' },
      data_loader: { batch_sampler: { type: 'max_tokens_sampler', max_tokens: 300, sorting_keys: ['sentences'] } },
      validation_data_loader: self.data_loader,
      evaluation:: null,
      model: {
        type: 'ud_parser',
        encoder: { model_name: encoder.name, attention_dropout: 0, output_dropout: 0 },
        bfloat16: 'auto',
      },
      trainer+: {
        validation_metric: '+LAS',
        no_grad: $.frozen(frozen_layers).trainer.no_grad,
        optimizer+: { lr: 2e-3 },
        checkpointer+: { save_every_num_seconds: 900 },
      },
    },

  // Appendix B of Sineva's thesis. It wants a GPU.
  thesis(corpus, mapping='nested', encoder='FacebookAI/xlm-roberta-large', seed=1)::
    local batch_size = 32;
    local lr = 4e-5;
    local epoch_steps = std.ceil(corpus.train_sentences / batch_size);
    common(corpus, mapping, 'negation', seed) {
      data_loader: { batch_sampler: { type: 'negation', batch_size: batch_size, sort_by_length: false } },
      model: {
        type: 'negation_graph_parser',
        encoder: {
          model_name: encoder,
          pooling: 'first',
          token_masking: 0.15,
          layer_dropout: 0.1,
          hidden_dropout: 0.2,
          attention_dropout: 0.2,
          output_dropout: 0.5,
        },
        scorer: { hidden_dim: 1024, dropout: 0.33 },
        all_rows: true,
      },
      trainer+: {
        num_epochs: 300,
        patience: 15,
        optimizer: { type: 'fused_adamw', lr: lr, weight_decay: 0 },
        // AllenNLP's Noam ignores the optimizer's rate, and peaks at factor / sqrt(warmup_steps).
        learning_rate_scheduler: {
          type: 'noam',
          model_size: 1,
          warmup_steps: epoch_steps,
          factor: lr * std.sqrt(epoch_steps),
        },
      },
    },

  // The thesis's syntactic encoder: its settings again, on a treebank.
  thesis_syntax(treebank, encoder='FacebookAI/xlm-roberta-large', seed=1)::
    $.thesis(treebank, encoder=encoder, seed=seed) {
      dataset_reader: { type: 'ud_treebank' },
      data_loader: { batch_size: 32, shuffle: true },
      validation_data_loader: { batch_size: 32, shuffle: false },
      evaluation:: null,
      model: {
        type: 'ud_parser',
        encoder: $.thesis(treebank, encoder=encoder).model.encoder,
        arc_dim: 768,
        relation_dim: 256,
        dropout: 0.33,
      },
      trainer+: { validation_metric: '+LAS' },
    },

  // Section 5.2 of the thesis, which follows NegBERT's authors.
  thesis_negbert(corpus, encoder='FacebookAI/roberta-base', seed=1)::
    common(corpus, 'direct', 'negation', seed) {
      data_loader: { batch_sampler: { type: 'negation', batch_size: 8, sort_by_length: false } },
      model: {
        type: 'negbert',
        encoder: { model_name: encoder, pooling: 'mean', layer_attention: false },
        cue_encoding: 'augment',
        events: corpus.events,
        merge_multiword: true,
      },
      trainer+: {
        num_epochs: 60,
        patience: 6,
        optimizer: { type: 'fused_adamw', lr: 3e-5, weight_decay: 0 },
      },
    },

  // Each of the rest is added to a profile with +.

  // NegBERT in place of the CPU profile's parser, with the same encoder, data and schedule.
  negbert(corpus):: {
    model+: { type: 'negbert', scorer:: null, events: corpus.events },
    trainer+: {
      optimizer+: { parameter_groups: [[['\\.transformer\\.'], super.parameter_groups[0][1]]] },
    },
  },

  // The hybrid in place of the CPU profile's parser.
  hybrid:: {
    data_loader+: { batch_sampler+: { keep_lookalikes: true } },
    model+: { type: 'negation_hybrid', encoder+: { layer_attention: false } },
  },

  // Leave the embeddings and the lowest layers as they are, which spares their backward pass.
  frozen(layers):: {
    local numbers = std.join('|', std.map(std.toString, std.range(0, layers - 1))),
    trainer+: {
      no_grad: ['transformer\\.embeddings'] + if layers > 0 then ['layers?\\.(%s)\\.' % numbers] else [],
    },
  },

  // Start from the encoder of a UD parser's archive.
  syntactic_encoder(archive):: { model+: { start_from: archive } },

  // Where a syntactic mapping gets its trees: a UD parser's archive, or a CoNLL-U file.
  trees(source):: { dataset_reader+: { trees: source } },

  // Train on these corpora too.
  also_on(others):: {
    train_data_path: (if std.isArray(super.train_data_path) then super.train_data_path else [super.train_data_path])
                     + [corpus.train for corpus in others],
  },

  // Train on the first sentences alone. Dev and test stay whole.
  first(sentences):: {
    dataset_reader+: { max_instances: sentences },
    validation_dataset_reader: for_evaluation(self.dataset_reader),
  },

  // Convert BioScope and SFU to ConanDoyle-neg's scheme for training. Evaluation reads them as they are.
  converted:: {
    dataset_reader+: { scheme: 'sherlock' },
    validation_dataset_reader: for_evaluation(self.dataset_reader),
  },

  // Also learn from what the archive `teacher` finds in each of `raw_text`.
  distilled(teacher, raw_text, gate=false, max_tokens=10000):: {
    dataset_reader+: {
      type: 'negation_distillation',
      teacher: teacher,
      raw_text: raw_text,
      gate: gate,
      max_tokens: max_tokens,
    },
    validation_dataset_reader: for_evaluation(self.dataset_reader),
  },

  // Train on several GPUs, or with -1 for each, in several processes on the CPU.
  distributed(devices):: {
    // A batch need not reach every weight: layer dropout leaves some out.
    distributed: { cuda_devices: devices, ddp_accelerator: { type: 'torch', find_unused_parameters: true } },
    trainer+: { cuda_device:: null },
  },

  // Also learn a treebank's enhanced graphs, from `share` of its sentences in each epoch.
  multitask(treebank, share=1):: $.also_on([treebank]) {
    dataset_reader+: { type: 'negation_multitask' },
    data_loader+: { batch_sampler+: { treebank_share: share } },
    model+: { type: 'negation_multitask', syntax_scorer: super.scorer },
  },

  // Where the experiment runner leaves each UD parser. $NEGATION_RUNS is "runs" unless set.
  parsers: {
    minilm: '$NEGATION_RUNS/ud_minilm_seed1/model.tar.gz',
    roberta: '$NEGATION_RUNS/ud_roberta_seed1/model.tar.gz',
    thesis: '$NEGATION_RUNS/thesis_ud_seed1/model.tar.gz',
  },
}
