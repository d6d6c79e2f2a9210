// Negation and uncertainty in one model.
local corpora = import '../corpora.libsonnet';
local language = import 'language.libsonnet';

language.hybrid(corpora.nerubios, 'spanish', epochs=6, phenomenon='both') + {
  trainer+: { validation_metric: ['+flat_scope_f1', '+speculation_flat_scope_f1'] },
}
