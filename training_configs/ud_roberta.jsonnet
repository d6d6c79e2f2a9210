local corpora = import 'corpora.libsonnet';
local profiles = (import 'profiles.libsonnet').recorded;

profiles.syntax(corpora.ewt, frozen_layers=4)
