local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';
local recipe = import 'recipe.libsonnet';

recipe.fine_tuning(corpora.conandoyle, 4) + profiles.also_on([{ train: corpora.supplement }])
