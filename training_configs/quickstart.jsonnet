// A demonstration on the model-labelled sample corpus.
local corpora = import 'corpora.libsonnet';
local profiles = import 'profiles.libsonnet';

profiles.cpu(
  corpora.sample, encoder=profiles.encoders.minilm, epochs=8, cue_free_share=1, warmup_steps=40
)
