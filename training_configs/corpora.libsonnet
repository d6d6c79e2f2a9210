// The reader replaces $NEGATION_DATA with that environment variable, or with "data".
local fixtures = std.strReplace(std.thisFile, 'corpora.libsonnet', '../fixtures');

local corpus(path, train_sentences) = {
  train: path + '#train',
  dev: path + '#dev',
  train_sentences: train_sentences,
  events: false,
};

{
  conandoyle: corpus('$NEGATION_DATA/starsem-st-2012-data/cd-sco/corpus', 3644) { events: true },
  reannotated: self.conandoyle { reannotated: true },
  bioscope_abstracts: corpus('$NEGATION_DATA/bioscope/abstracts.xml', 9500),
  bioscope_papers: corpus('$NEGATION_DATA/bioscope/full_papers.xml', 2136),
  sfu: corpus('$NEGATION_DATA/SFU_Review_Corpus_Negation_Speculation', 13620),
  ewt: corpus('$NEGATION_DATA/UD_English-EWT', 12544),
  norec: corpus('$NEGATION_DATA/norec_neg', 8543),
  nerubios: corpus('$NEGATION_DATA/nerubios', 13832),

  // These two are model-labelled, in the ConanDoyle-neg scheme.
  sample: corpus(fixtures + '/sample', 600) { events: true },
  supplement: fixtures + '/supplement#train',
}
