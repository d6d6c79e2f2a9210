local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

(import 'nerubios.jsonnet') + profiles.also_on([corpora.conandoyle])
