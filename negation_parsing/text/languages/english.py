"""English, with the Penn Treebank's tokens. Stored labels count them, so they must not change."""

from negation_parsing.text.affixes import Affixes
from negation_parsing.text.language import Language, words

LANGUAGE = Language(
    "english",
    affixes=Affixes(),
    abbreviations=words(
        """a.m al approx apr aug ave b.i.d ca capt cf co col corp dec dept dr e.g eq esp etc feb fig
        figs ft gen gov hr hrs i.e i.v inc incl jan jr jul jun lb lbs lt ltd messrs min mr mrs ms mt
        nov oct oz p.m p.o ph.d pp prof pt q.d ref resp rev sec sen sep sept sgt sp spp sr st t.i.d
        u.k u.s u.s.a viz vol vs yr yrs"""
    ),
    number_abbreviations=words("no"),
    stops=words("。 ！ ？"),
    stops_before_lower_case=True,
    ascii_capitals=True,
    capital_words=words("i"),
    lettered_nouns=words(
        """amphotericin apolipoprotein appendix class cyclin cyclosporin cyclosporine cystatin
        factor figure grade group hemoglobin hep hepatitis immunoglobulin influenza kinase panel
        penicillin phase plan protein stage strep table troponin type vit vitamin ward"""
    ),
    openers=words(
        """a after all an and as at but do for he her his however if in it its my neither never no
        nobody none not nothing on our patient please she so that the their then there these they
        this those we what when you your"""
    ),
    joiners=words(
        """a an and any are as at be been but by for from had has have his in is my neither nor of
        on or our than that the their to was were with without your"""
    ),
    open_negators=words("no not"),
    open_negator_endings=words("n't n’t"),
    answers=words(
        """absent denied denies n/a neg negative never nil no none nope positive present unknown
        yes"""
    ),
    marks=words("; @ # $ % & ? ! * | • · …"),
    splits_ideographs=False,
    clitics=(words("'"), words("'s 'm 'd"), words("'ll 're 've n't")),
    elided_words=words("d ll m n re s t ve"),
    fused_words=words("can|not d|'ye gim|me gon|na got|ta lem|me more|'n wan|na"),
    contraction_ending="n't",
    contraction_stems=words(
        """ai are ca could did do does had has have is might must need sha should was were wo
        would"""
    ),
    false_contractions=words("cant wont"),
    before_false_contractions=words("been her his my our the their was were your"),
    slashed_negators=words("no not"),
    glued_negators=words("denied denies never nil no none not without"),
    # "-LRB-" is a bracket, and a hyphen may stand for a word: "dose-dependent and -independent".
    signed_words=words(
        """associated based binding deficient dependent independent induced ive lcb like lrb lsb
        mediated negative positive rcb related rrb rsb specific treated ve ves"""
    ),
    conjunctions=words("and and/or nor or"),
    determiners=words("a an any the"),
)
