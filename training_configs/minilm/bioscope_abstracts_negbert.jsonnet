local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

(import '../bioscope_abstracts_minilm.jsonnet') + profiles.negbert(corpora.bioscope_abstracts)
