local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

profiles.thesis_negbert(corpora.reannotated, 'FacebookAI/xlm-roberta-large')
