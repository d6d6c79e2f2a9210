local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

profiles.thesis(corpora.sfu, 'nested')
+ profiles.syntactic_encoder(profiles.parsers.thesis)
