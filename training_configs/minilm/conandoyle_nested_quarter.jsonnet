// A weak baseline on purpose, to see whether syntactic pre-training repairs one.
local corpora = import '../corpora.libsonnet';
local profiles = (import '../profiles.libsonnet').recorded;

profiles.cpu(corpora.conandoyle, 'nested', profiles.encoders.minilm, epochs=12)
+ profiles.first(corpora.conandoyle.train_sentences / 4)
