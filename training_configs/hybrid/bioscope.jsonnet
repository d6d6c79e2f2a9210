local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';
local recipe = import 'recipe.libsonnet';

recipe.fine_tuning(corpora.bioscope_abstracts, 3) + profiles.also_on([corpora.bioscope_papers]) + {
  // Here NO is nitric oxide.
  model+: { noise: null },
}
