"""Spanish, with tokens like those of NUBes. *Del* and *al* stay whole."""

from negation_parsing.text.affixes import Affixes
from negation_parsing.text.language import Language, words

LANGUAGE = Language(
    "spanish",
    affixes=Affixes(
        prefixes=("a", "an", "anti", "des", "dis", "i", "im", "in"), suffixes=(), endings=()
    ),
    abbreviations=words(
        """a.c a.m aprox art av avda c.c ca cap cc cm cms comp cp d.c dcha dcho dpto dr dra dras
        dres e.v ee.uu ej enf etc ext fig gr gral hosp i.m i.v inf izda izdo izq izqda izqdo kg lic
        mcg mg min ml mm máx mín núm p.ej p.m prof pte pág págs s.a s.c sat sd sdme seg sr sra sras
        sres srta sta sto sup tel tfno trat tto ud uds uu v.o vd vol vs"""
    ),
    lettered_nouns=words(
        """anexo clase estadio factor fase figura grado gripe grupo hepatitis inmunoglobulina plan
        proteína tabla tipo troponina vit vitamina"""
    ),
    openers=words(
        """a acude al ante con cuando desde durante el ella ellos en es esta este esto ha la las lo
        los nada nadie ni niega ningún ninguna no nunca paciente para pero por presenta refiere se
        si sin su tampoco tras un una y yo"""
    ),
    joiners=words(
        """a al como con de del e el en entre es ha han la las los ni o para pero por que se sin
        sobre su sus u un una y"""
    ),
    open_negators=words("ningún no"),
    answers=words(
        """ausente desconocido negativa negativo niega ninguna ninguno no nunca positiva positivo
        presente si sí"""
    ),
    marks=words("; ? ! ¿ ¡ * | • · … % + = &"),
    glued_negators=words("ni niega ningún ninguna no nunca sin"),
    conjunctions=words("e ni o u y y/o"),
    determiners=words("el la las los un una unas unos"),
    plurals=words("|s |es z|ces"),
)
