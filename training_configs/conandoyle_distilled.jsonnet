// A MiniLM parser that learns from ConanDoyle-neg, and from what a stronger model finds elsewhere.
local corpora = import 'corpora.libsonnet';
local profiles = import 'profiles.libsonnet';

profiles.cpu(
  corpora.conandoyle, encoder=profiles.encoders.minilm, epochs=3, cue_free_share=0.1,
  warmup_steps=40, hidden_dim=256
)
+ profiles.distilled(
  teacher='$NEGATION_RUNS/conandoyle_negbert_seed2/model.tar.gz',
  raw_text=[corpora[name].train for name in ['ewt', 'bioscope_abstracts', 'bioscope_papers', 'sfu']],
  gate=true,
  max_tokens=30,
)
