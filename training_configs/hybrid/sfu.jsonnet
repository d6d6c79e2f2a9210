local corpora = import '../corpora.libsonnet';
local recipe = import 'recipe.libsonnet';

recipe.fine_tuning(corpora.sfu, 2)
