local corpora = import '../corpora.libsonnet';
local profiles = (import '../profiles.libsonnet').recorded;

profiles.cpu(corpora.conandoyle, encoder=profiles.encoders.minilm)
+ profiles.negbert(corpora.conandoyle)
