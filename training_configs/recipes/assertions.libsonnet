// A hybrid that marks five phenomena with their targets. `negation-parsing build-model` prepares
// the files under $NEGATION_RUNS/data, and trains these configs.
local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

{
  data(name):: '$NEGATION_RUNS/data/%s.jsonl' % name,

  phenomena:: ['negation', 'speculation', 'hypothetical', 'historical', 'other_person'],
  affixes:: {
    prefixes: ['un', 'in', 'im', 'il', 'ir', 'dis', 'non', 'a', 'an', 'ex'],
    suffixes: ['less', 'free'],
  },

  // ConanDoyle-neg is the only source of scopes and events, so an epoch reads it twice.
  labelled:: [
    corpora.conandoyle.train,
    corpora.conandoyle.train,
    corpora.supplement,
    $.data('model_labelled'),
    $.data('partly_labelled'),
  ],

  // The rate falls to nothing and the last epoch is kept, so no time goes on validation.
  hybrid(encoder, train, epochs, batch_size, cue_free_share)::
    profiles.cpu(corpora.conandoyle, 'direct', encoder, epochs=epochs, cue_free_share=cue_free_share)
    + profiles.hybrid + {
      train_data_path: train,
      validation_data_path:: null,
      dataset_reader+: {
        phenomenon: $.phenomena,
        affixes: $.affixes,
        check_mapping: false,
      },
      data_loader+: { batch_sampler+: { batch_size: batch_size } },
      model+: { targets: true, disguised_cues: 0.04 },
      trainer+: { learning_rate_scheduler: { type: 'linear_with_warmup_share', warmup_share: 0.06 } },
    },

  large(encoder):: $.hybrid(encoder, $.labelled, epochs=2, batch_size=24, cue_free_share=0.05) {
    model+: { scorer+: { hidden_dim: 256 } },
  },
}
