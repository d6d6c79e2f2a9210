local corpora = import 'corpora.libsonnet';
local profiles = import 'profiles.libsonnet';

profiles.syntax(corpora.ewt, profiles.encoders.minilm, epochs=3, warmup_steps=40)
