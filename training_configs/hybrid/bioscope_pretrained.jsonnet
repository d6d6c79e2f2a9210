local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';
local two_stage = import 'two_stage.libsonnet';

two_stage.fine_tuning(corpora.bioscope_abstracts, 3) + profiles.also_on([corpora.bioscope_papers]) + {
  // Here NO is nitric oxide.
  model+: { noise: null },
}
