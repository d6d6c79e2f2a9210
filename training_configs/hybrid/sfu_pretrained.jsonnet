local corpora = import '../corpora.libsonnet';
local two_stage = import 'two_stage.libsonnet';

two_stage.fine_tuning(corpora.sfu, 2)
