local corpora = import 'corpora.libsonnet';
local profiles = import 'profiles.libsonnet';

profiles.cpu(corpora.sfu, 'direct', epochs=3, cue_free_share=0.15, warmup_steps=40, hidden_dim=256)
