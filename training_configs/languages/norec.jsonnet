local corpora = import '../corpora.libsonnet';
local language = import 'language.libsonnet';

language.hybrid(corpora.norec, 'norwegian', epochs=8, hidden_dim=256)
