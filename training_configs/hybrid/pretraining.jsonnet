local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';
local recipe = import 'recipe.libsonnet';

recipe.stage(corpora.conandoyle, 2, 5e-5)
+ profiles.also_on([{ train: corpora.supplement }, corpora.bioscope_abstracts, corpora.bioscope_papers, corpora.sfu])
+ profiles.converted
// The corpora disagree on which lookalikes are cues, so fine-tuning teaches that.
+ { data_loader+: { batch_sampler+: { keep_lookalikes: false } } }
