local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

(import 'norec.jsonnet') + profiles.also_on([corpora.conandoyle]) + {
  // The model learns events from English, and full negation would count those as errors.
  trainer+: { validation_metric: ['+scope_f1', '+cue_f1'] },
}
