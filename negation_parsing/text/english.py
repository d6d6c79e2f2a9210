"""What the splitting of sentences and tokens knows about English. All words are in lower case."""


def _words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


# Sentences

ABBREVIATIONS = _words(
    """a.m al approx apr aug ave b.i.d ca capt cf co col corp dec dept dr e.g eq esp etc feb fig
    figs ft gen gov hr hrs i.e i.v inc incl jan jr jul jun lb lbs lt ltd messrs min mr mrs ms mt
    nov oct oz p.m p.o ph.d pp prof pt q.d ref resp rev sec sen sep sept sgt sp spp sr st t.i.d u.k
    u.s u.s.a viz vol vs yr yrs"""
)
# Abbreviations only before a number, as in "sample no. 4".
NUMBER_ABBREVIATIONS = _words("no")
# After one of these, a capital letter is a label and not an initial, as in "vitamin D."
LETTERED_NOUNS = _words(
    """amphotericin apolipoprotein appendix class cyclin cyclosporin cyclosporine cystatin factor
    figure grade group hemoglobin hep hepatitis immunoglobulin influenza kinase panel penicillin
    phase plan protein stage strep table troponin type vit vitamin ward"""
)
# With a capital, these words are rarely inside a sentence.
OPENERS = _words(
    """a after all an and as at but do for he her his however if in it its my neither never no
    nobody none not nothing on our patient please she so that the their then there these they this
    those we what when you your"""
)
# A sentence rarely ends with one of these.
JOINERS = _words(
    """a an and any are as at be been but by for from had has have his in is my neither nor
    of on or our than that the their to was were with without your"""
)
# A line that ends with one of these usually goes on with what is negated.
OPEN_NEGATORS = _words("no not")
OPEN_NEGATOR_ENDINGS = ("n't", "n’t")
# Whole answers to a question on a form, as in "Smoker? Never".
ANSWERS = _words(
    "absent denied denies n/a neg negative never nil no none nope positive present unknown yes"
)

# Tokens

# The endings that the Penn Treebank cuts off a word, the outermost kind first.
CLITICS = (("'",), ("'s", "'m", "'d"), ("'ll", "'re", "'ve", "n't"))
# After an apostrophe, these make it part of the word, and not an opening quote.
ELIDED_WORDS = _words("d ll m n re s t ve")
# Words that the Penn Treebank writes as two.
FUSED_WORDS = (
    ("can", "not"),
    ("d", "'ye"),
    ("gim", "me"),
    ("gon", "na"),
    ("got", "ta"),
    ("lem", "me"),
    ("more", "'n"),
    ("wan", "na"),
)
# People leave the apostrophe out between one of these stems and the ending, as in "dont".
CONTRACTION_STEMS = _words(
    "ai are ca could did do does had has have is might must need sha should was were wo would"
)
BARE_ENDING = "nt"
# Spelt like such contractions, but words in their own right after the words below: "his wont".
FALSE_CONTRACTIONS = _words("cant wont")
BEFORE_FALSE_CONTRACTIONS = _words("been her his my our the their was were your")
# The training corpora have these apart from a slash before them.
SLASHED_NEGATORS = _words("no not")
# Raw text has these apart from the punctuation that glues them to a word, as in "fever/no".
GLUED_NEGATORS = _words("denied denies never nil no none not without")
# After a sign, these complete a word: "-ve" is "negative", "-LRB-" is a bracket, and a hyphen
# may stand for a word, as in "dose-dependent and -independent".
SIGNED_WORDS = _words(
    """associated based binding deficient dependent independent induced ive lcb like lrb lsb
    mediated negative positive rcb related rrb rsb specific treated ve ves"""
)
