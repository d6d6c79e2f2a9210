local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

profiles.cpu(corpora.conandoyle, encoder=profiles.encoders.minilm, warmup_steps=40)
+ profiles.negbert(corpora.conandoyle)
