local corpora = import 'corpora.libsonnet';
local profiles = import 'profiles.libsonnet';

(import 'conandoyle_nested.jsonnet') + profiles.negbert(corpora.conandoyle)
