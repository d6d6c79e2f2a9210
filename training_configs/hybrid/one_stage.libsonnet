// The hybrid on one corpus, with no pre-training on the others.
local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

{
  // The rate falls to nothing and the last epoch is kept, so no time goes on validation.
  stage(corpus, encoder, epochs)::
    profiles.cpu(corpus, 'direct', encoder, epochs=epochs, cue_free_share=0.05, hidden_dim=256)
    + profiles.hybrid + { validation_data_path:: null }
    + if std.objectHas(encoder, 'frozen_layers') then profiles.frozen(encoder.frozen_layers) else {},

  conandoyle(encoder, epochs=4)::
    self.stage(corpora.conandoyle, encoder, epochs) + profiles.also_on([{ train: corpora.supplement }]),

  // There is no spelling noise, since here NO is nitric oxide.
  bioscope(encoder, epochs=3)::
    self.stage(corpora.bioscope_abstracts, encoder, epochs) + profiles.also_on([corpora.bioscope_papers])
    + { model+: { noise: null } },

  sfu(encoder, epochs=2):: self.stage(corpora.sfu, encoder, epochs),

  self_training(pseudo_labelled)::
    self.conandoyle(self.encoders.roberta { lr: 7e-5 }, epochs=1)
    + profiles.also_on([{ train: pseudo_labelled }])
    + { data_loader+: { batch_sampler+: { batch_size: 24 } } },

  // Added to a corpus's stage, this makes it go on from the self-trained model.
  after_self_training:: { model+: { start_from: '$NEGATION_RUNS/hybrid_lesson_seed1/model.tar.gz' } },

  encoders: profiles.encoders {
    // Its lowest quarter stays as it is, which spares a sixth of the time.
    roberta_large: { name: 'FacebookAI/roberta-large', lr: 3e-5, frozen_layers: 6 },
    modernbert: super.modernbert { lr: 8e-5 },
  },
}
