// Not NUBes, which holds nearly all of NeRUBioS's test sentences.
local teacher = (import '../languages/nerubios.jsonnet') + { trainer+: { num_epochs: 2 } };

(import 'packaged.libsonnet').from_corpus('$NEGATION_DATA/nerubios', teacher, ['negation', 'speculation']) + {
  // Wider layers, with fewer pieces to make room for them.
  model+: { size: 128, scope_size: 128, most_pieces: 7400 },
}
