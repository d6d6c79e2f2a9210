import pytest

from negation_parsing.annotation import PHENOMENA, SPECULATION
from negation_parsing.corpora import read_corpus
from negation_parsing.errors import InputError
from negation_parsing.mappings import Mapping


@pytest.fixture(scope="module")
def sfu(formats):
    return {int(sentence.number): sentence for sentence in read_corpus(formats / "sfu")}


@pytest.fixture(scope="module")
def bioscope(formats):
    return {int(sentence.number): sentence for sentence in read_corpus(formats / "bioscope.xml")}


def review(sentence):
    return f"<DOCUMENT>\n<SENTENCE>{sentence}</SENTENCE></DOCUMENT>"


def article(sentence, identifier="S1.1", kind="Biological_abstract"):
    return (
        f'<Annotation><Document type="{kind}">\n'
        f'<sentence id="{identifier}">{sentence}</sentence></Document></Annotation>'
    )


# The fixtures' comments say what is odd about each sentence.
@pytest.mark.parametrize(
    "number, tokens, negations, speculations",
    [
        (1, "It doesn’t leak", ["doesn’t | leak"], []),
        (2, "hot…very loud… …", [], []),
        (4, "#1 kettle ***", [], []),
        (5, "But no lid came", ["no | lid came"], []),
        (6, "Maybe not", ["not"], ["Maybe"]),
        (7, "Never again", ["Never"], []),
        (10, "Either steel or glass", [], ["Either or | steel glass"]),
        (11, "not quite perhaps", ["not quite"], ["perhaps | quite"]),
        (12, "might not last", ["not | last"], ["might not"]),
        (14, "It could rust", [], ["could | It rust"]),
        (15, "Without water", ["Without | water"], []),
        (16, "no longer shiny", ["no longer | shiny", "no"], []),
        (17, "…", [], []),
    ],
)
def test_sfu_oddities(sfu, show, number, tokens, negations, speculations):
    sentence = sfu[number]
    assert sentence.tokens == tuple(tokens.split(" "))
    assert (show(sentence), show(sentence, SPECULATION)) == (negations, speculations)
    assert (sentence.document, sentence.annotated) == ("KETTLES/no1", PHENOMENA)


def test_sfu_reports_what_it_drops(formats):
    corpus = read_corpus(formats / "sfu")
    assert [
        (dropped.location.rpartition(" (")[2], dropped.reason) for dropped in corpus.dropped
    ] == [
        ("sentence 3)", "the sentence is empty"),
        ("sentence 8)", "a scope names no cue of its sentence"),
        ("sentence 9)", "a scope names no cue of its sentence"),
        ("sentence 13)", "a ref is a child of a cue"),
    ]
    assert "dropped 4 sentences (1 where the sentence is empty; 2 where" in corpus.dropped_report()


def test_sfu_splits(save, tmp_path):
    for name in "no20 no21 no23 no24 yes20 yes21 yes22 yes23".split():
        save(f"CARS/{name}done.xml", review(f"<W>{name}</W>"))
    save("README.txt", b"Not UTF-8, as in the distribution: \xf1")
    for split, names in (
        ("train", "no20 yes20"),
        ("dev", "no21 no23 yes21 yes22"),
        ("test", "no24 yes23"),
    ):
        assert [
            sentence.tokens[0] for sentence in read_corpus(f"{tmp_path}#{split}")
        ] == names.split()


@pytest.mark.parametrize(
    "number, negations, speculations",
    [
        (1, [], []),
        (2, ["neither nor | zinc iron"], []),
        (3, ["not | The dye may fade"], ["may | not fade"]),
        (4, ["No | band formed"], []),
        (5, [], []),
        (6, ["not"], []),
        (7, ["( not | spores"], []),
        (8, ["without | salt"], []),
        (9, ["no | growth in medium B"], []),
        (10, ["can not | load http : //example.org/a ? b"], []),
        (11, ["* | *"], []),
        (12, ["not | It is never seen", "never | It is not seen"], []),
    ],
)
def test_bioscope_oddities(bioscope, show, number, negations, speculations):
    sentence = bioscope[number]
    assert (show(sentence), show(sentence, SPECULATION)) == (negations, speculations)
    for start, token in zip(sentence.offsets, sentence.tokens, strict=True):
        assert sentence.text.startswith(token, start)


def test_bioscope_tokens(bioscope):
    assert bioscope[8].tokens[:3] == ("Add", "5", "ÂµL")
    assert bioscope[9].tokens[6:9] == ("B", ".", "Others")
    assert bioscope[10].tokens[:4] == ("The", '"', "core", '"')


@pytest.mark.parametrize("name", ["direct", "nested"])
def test_oddities_in_a_graph(sfu, bioscope, name):
    mapping = Mapping.by_name(name)
    assert mapping.count_lost(sfu[16]) == 1
    assert mapping.count_lost(bioscope[12]) == 0


@pytest.mark.parametrize(
    "kind, identifier, split",
    [
        ("Biological_abstract", "S1017.9", "train"),
        ("Biological_abstract", "S1018.1", "dev"),
        ("Biological_abstract", "S1148.1", "test"),
        ("Biological_full_article", "S7.7", "train"),
        ("Biological_full_article", "S7.8", "dev"),
        ("Biological_full_article", "S7.275", "test"),
        ("Medical_record", "S1.1", ""),
    ],
)
def test_bioscope_splits(save, kind, identifier, split):
    [sentence] = read_corpus(save("a.xml", article("Yes.", identifier, kind)))
    assert sentence.split == split


@pytest.mark.parametrize("content", [article("&outside;"), review("<W>&outside;</W>")])
@pytest.mark.parametrize(
    "doctype",
    [
        '<!DOCTYPE a [<!ENTITY outside SYSTEM "{text}">]>',
        '<!DOCTYPE a SYSTEM "{dtd}">',
        '<!DOCTYPE a [<!ENTITY % more SYSTEM "{dtd}"> %more;]>',
    ],
)
def test_no_external_entity_is_loaded(save, content, doctype):
    text, dtd = save("other.txt", "PRIVATE"), save("other.dtd", '<!ENTITY outside "PRIVATE">')
    path = save("a.xml", doctype.format(text=text.as_uri(), dtd=dtd.as_uri()) + content)
    with pytest.raises(InputError, match=r"a\.xml:2: .*outside") as error:
        read_corpus(path)
    assert "PRIVATE" not in str(error.value)


def test_the_dtd_is_not_read(save):
    save("BioScope.dtd", "<!this would not parse")
    path = save("a.xml", '<!DOCTYPE Annotation SYSTEM "BioScope.dtd">' + article("Yes."))
    assert len(read_corpus(path)) == 1


@pytest.mark.parametrize(
    "content, message",
    [
        (article("<xcope>"), "invalid XML"),
        (article('<xscope id="X">a</xscope>'), "unexpected <xscope>"),
        (article('<cue type="negation" ref="X">no</cue>'), "names no xcope"),
        (
            article('<xcope id="X"><cue type="negaton" ref="X">no</cue></xcope>'),
            "must be negation or speculation$",
        ),
        (article('<xcope id="X"><cue ref="X">no</cue></xcope>'), "has no type attribute"),
        (article('<xcope id="X">a<cue type="negation" ref="X"/></xcope>'), "a cue is empty"),
        (review("<W>a</W>loose"), "text near token 1 is in no <W>"),
        (review('<cue ID="1" type="negation"><W>no</W></cue>' * 2), "ID is repeated"),
        (review('<cue ID="1" type="negation"><W>no</W></cue><ref SRC="1"/>'), "in no <xcope>"),
    ],
)
def test_errors_name_the_line(save, content, message):
    with pytest.raises(InputError, match=rf"a\.xml:2.*{message}"):
        read_corpus(save("a.xml", content))
