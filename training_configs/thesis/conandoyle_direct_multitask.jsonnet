local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

profiles.thesis(corpora.conandoyle, 'direct')
+ profiles.multitask(corpora.ewt)
