// For a language with no labelled data: a multilingual model that has seen only English labels.
local corpora = import '../corpora.libsonnet';
local language = import 'language.libsonnet';

language.hybrid(corpora.conandoyle, 'neutral', epochs=8, hidden_dim=256)
