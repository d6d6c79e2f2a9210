local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

(import 'bioscope_papers_nested.jsonnet') + profiles.negbert(corpora.bioscope_papers)
