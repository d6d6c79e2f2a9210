// Negation and uncertainty in one model.
local corpora = import '../corpora.libsonnet';
local language = import 'language.libsonnet';

language.hybrid(corpora.nerubios, 'spanish', epochs=6, phenomenon='both', hidden_dim=256) + {
  // Clinical records have very long sentences with many cues, and 32 of those take 15 GB.
  data_loader+: { batch_sampler+: { max_words: 4000 } },
  trainer+: { validation_metric: ['+flat_scope_f1', '+speculation_flat_scope_f1'] },
}
