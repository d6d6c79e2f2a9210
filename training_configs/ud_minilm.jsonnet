local corpora = import 'corpora.libsonnet';
local profiles = (import 'profiles.libsonnet').recorded;

profiles.syntax(corpora.ewt, profiles.encoders.minilm, epochs=3)
