local teacher = (import '../languages/norec.jsonnet') + { trainer+: { num_epochs: 4 } };

(import 'packaged.libsonnet').from_corpus('$NEGATION_DATA/norec_neg', teacher)
