local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

(import '../sfu_minilm.jsonnet') + profiles.negbert(corpora.sfu)
