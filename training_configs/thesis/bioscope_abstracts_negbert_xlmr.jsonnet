local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

profiles.thesis_negbert(corpora.bioscope_abstracts, 'FacebookAI/xlm-roberta-large')
