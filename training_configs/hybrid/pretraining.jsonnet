local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';
local two_stage = import 'two_stage.libsonnet';

two_stage.stage(corpora.conandoyle, 2, 5e-5)
+ profiles.also_on([{ train: corpora.supplement }, corpora.bioscope_abstracts, corpora.bioscope_papers, corpora.sfu])
+ profiles.converted
// The corpora disagree on which words are cues, so fine-tuning teaches that.
+ { data_loader+: { batch_sampler+: { keep_lookalikes: false } } }
