local corpora = import 'corpora.libsonnet';
local profiles = import 'profiles.libsonnet';

profiles.syntax(corpora.ewt, frozen_layers=4, warmup_steps=40)
