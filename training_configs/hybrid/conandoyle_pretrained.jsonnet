local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';
local two_stage = import 'two_stage.libsonnet';

two_stage.fine_tuning(corpora.conandoyle, 4) + profiles.also_on([{ train: corpora.supplement }])
