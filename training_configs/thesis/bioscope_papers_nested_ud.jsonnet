local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

profiles.thesis(corpora.bioscope_papers, 'nested')
+ profiles.syntactic_encoder(profiles.parsers.thesis)
