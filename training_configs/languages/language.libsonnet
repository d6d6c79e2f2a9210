// The hybrid on a multilingual encoder. The epoch that is best on dev is kept.
local profiles = import '../profiles.libsonnet';

{
  encoder: { name: 'FacebookAI/xlm-roberta-base', lr: 5e-5 },

  hybrid(corpus, language, epochs, phenomenon='negation', encoder=$.encoder, hidden_dim=null)::
    profiles.cpu(corpus, 'direct', encoder, phenomenon, epochs, hidden_dim=hidden_dim) + profiles.hybrid + {
      // The hybrid learns no graph.
      dataset_reader+: { language: language, check_mapping: false },
      data_loader+: { batch_sampler+: { batch_size: 32 } },
    },
}
