local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

profiles.thesis_negbert(corpora.sfu, 'FacebookAI/xlm-roberta-large')
