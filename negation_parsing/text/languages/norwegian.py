"""Norwegian, both Bokmål and Nynorsk, with tokens like those of NoReC."""

from negation_parsing.text.affixes import Affixes
from negation_parsing.text.language import Language, words

LANGUAGE = Language(
    "norwegian",
    affixes=Affixes(
        prefixes=("u", "ikke-", "ikkje-", "mis", "in", "im", "il", "ir", "dis", "non"),
        # NoReC_neg counts an adjective's inflection as part of the cue.
        suffixes=("løs", "løse", "løst", "laus", "lause", "laust", "fri", "frie", "fritt"),
        endings=("het", "heten", "hetens", "heter"),
    ),
    abbreviations=words(
        """adm ang apr aug avd bl.a ca d.v.s dr dvs e.kr e.l eks ekskl el etc ev evt f.eks f.kr
        f.o.m feb fhv fig forts hhv iflg ifm inkl jf jfr jr kap kl kr m.a m.a.o m.fl m.m m.v maks
        mht mill mr mrd mrs mv nov nr o.a o.l okt op osv p.g.a pga ph.d pkt pr prof red ref sept sr
        st stk t.d t.o.m tlf vha vol vs"""
    ),
    number_abbreviations=words("des jan min"),
    capital_words=words("i"),
    lettered_nouns=words("figur gruppe hepatitt klasse plan tabell type vedlegg vitamin"),
    openers=words(
        """aldri alle at da de dei den denne der dermed dessuten det dette disse du eg ein en et
        etter for han her ho hun hva hvis i ikke ikkje ingen jeg likevel man med men nei nå når og
        om pasienten på selv slik som så vi"""
    ),
    joiners=words(
        """at av ble blir eit ein eller en enn er et for fra frå har hverken i korkje med men mens
        og på som til uten utan var verken å"""
    ),
    open_negators=words("ikke ikkje ingen intet"),
    answers=words("aldri benekter ingen ja negativ negativt nei positiv positivt ukjent"),
    marks=words("; ? ! * | • · … % /"),
    glued_negators=words("aldri ikke ikkje ingen utan uten"),
    conjunctions=words("eller og og/eller"),
    determiners=words("ei ein eit en et noe noen noko nokon"),
    # With the definite forms.
    plurals=words("|r |er |ar |ne |ene |n |en |t |et"),
)
