local corpora = import 'corpora.libsonnet';
local profiles = (import 'profiles.libsonnet').recorded;

profiles.cpu(corpora.sfu, 'direct', epochs=3, cue_free_share=0.15)
