local corpora = import '../corpora.libsonnet';
local profiles = import '../profiles.libsonnet';

// The warm-up lasts one epoch, of both corpora.
profiles.thesis(corpora.conandoyle { train_sentences+: corpora.ewt.train_sentences }, 'nested')
+ profiles.multitask(corpora.ewt)
