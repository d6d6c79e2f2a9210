// Not NUBes, which holds nearly all of NeRUBioS's test sentences.
local teacher = (import '../languages/nerubios.jsonnet') + { trainer+: { num_epochs: 2 } };

(import 'packaged.libsonnet').from_corpus('$NEGATION_DATA/nerubios', teacher, ['negation', 'speculation'])
