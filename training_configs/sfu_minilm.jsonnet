local corpora = import 'corpora.libsonnet';
local profiles = (import 'profiles.libsonnet').recorded;

profiles.cpu(corpora.sfu, encoder=profiles.encoders.minilm, epochs=3)
