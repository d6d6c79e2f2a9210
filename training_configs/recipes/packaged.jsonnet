// The packaged English model.
local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';
local assertions = import 'assertions.libsonnet';
local packaged = import 'packaged.libsonnet';

packaged.student(
  // ConanDoyle-neg is the only source of people's scopes and events, so an epoch reads it six times.
  std.repeat([corpora.conandoyle.train], 6) + [corpora.supplement]
  + std.map(assertions.data, ['documents', 'pseudo_labelled', 'partly_labelled']),
  {
    word_pieces: profiles.encoders.minilm.name,
    phenomena: assertions.phenomena,
    affixes: assertions.affixes,
  },
  epochs=5,
)
