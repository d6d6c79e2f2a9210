// The experiment of Yoshida et al., "Negation Scope Conversion": a scope tagger for given cues.
local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

local sherlock = corpora.conandoyle { events: false };
local by_scopes = { trainer+: { validation_metric: ['+scope_token_f1', '+scope_f1'] } };
local cues_only = { data_loader+: { batch_sampler+: { cue_free_share: 0 } } };

{
  // The CPU profile.
  cpu(encoder, epochs)::
    profiles.cpu(sherlock, 'direct', encoder, epochs=epochs, warmup_steps=40) + profiles.negbert(sherlock)
    + by_scopes + cues_only + { model+: { type: 'negbert_scopes', noise: null } },

  // The same for a base-size encoder, in two thirds of the time.
  cpu_base(encoder, epochs):: self.cpu(encoder { lr: 2 * encoder.lr }, epochs) + profiles.frozen(6),

  // The defaults of the code that they used, by Truong et al. They want a GPU.
  published(encoder)::
    profiles.thesis_negbert(sherlock, encoder.name) + by_scopes + cues_only + {
      model+: { type: 'negbert_scopes' },
      trainer+: { num_epochs: 30, patience: null },
    },

  combination:: profiles.also_on([corpora.bioscope_abstracts, corpora.bioscope_papers, corpora.sfu]),
  conversion:: self.combination + profiles.converted,
  encoders:: profiles.encoders,
}
