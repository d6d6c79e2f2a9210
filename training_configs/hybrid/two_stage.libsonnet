// The hybrid, pre-trained on all corpora in one scheme, then fine-tuned.
local profiles = import '../profiles.libsonnet';

{
  // The rate falls to nothing and the last epoch is kept, so no time goes on validation.
  stage(corpus, epochs, lr)::
    profiles.cpu(
      corpus, 'direct', profiles.encoders.roberta { lr: lr }, epochs=epochs, cue_free_share=0.05,
      warmup_steps=40, hidden_dim=256
    )
    + profiles.hybrid + { validation_data_path:: null },

  fine_tuning(corpus, epochs):: self.stage(corpus, epochs, 4e-5) {
    model+: { start_from: '$NEGATION_RUNS/hybrid_pretraining_seed1/model.tar.gz' },
  },
}
