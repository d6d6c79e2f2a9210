"""Pages made by the command and opened in Chromium. One module, so that it starts once."""

import os
import re

import pytest

from negation_parsing.annotation import Negation, Sentence, whole_tokens
from negation_parsing.corpora import read_corpus
from negation_parsing.errors import InputError
from negation_parsing.mappings import Mapping
from negation_parsing.reports import notebook_html

UNHAPPY = "He  was unhappy.", [(["un"], ["He  was", "happy"], ["happy"])]
ARCS = """figures => figures.map(figure => [...figure.querySelectorAll('.arc')].map(arc =>
    [+arc.dataset.head, +arc.dataset.dependent, arc.querySelector('text').textContent]))"""
FITS = "document.documentElement.scrollWidth <= innerWidth"
PLUGIN = """
from negation_parsing.errors import InputError
from negation_parsing.mappings import DirectMapping

class Odd(DirectMapping):
    def encode(self, sentence):
        if len(sentence.tokens) == 1:
            raise InputError("<b>too short</b>")
        return {(0, 1): "<script>"}
"""


# Counts the page's reads of its elements from now on.
COUNT_READS = """() => {
    window.reads = 0;
    for (const [owner, names] of [
        [Element, ['querySelector', 'querySelectorAll', 'closest', 'getAttribute', 'children']],
        [Node, ['textContent', 'firstChild']],
        [HTMLElement, ['dataset', 'innerText', 'hidden']],
    ]) for (const name of names) {
        const described = Object.getOwnPropertyDescriptor(owner.prototype, name);
        const slot = described.get ? 'get' : 'value', original = described[slot];
        described[slot] = function (...given) { reads++; return original.apply(this, given); };
        Object.defineProperty(owner.prototype, name, described);
    }
}"""


def numbers(page):
    """Those of the sentences in view."""
    return [int(number) for number in texts(page, "article:not([hidden]) h2 a")]


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_marks_keep_the_spacing_and_differ_by_more_than_colour(view, jsonl, record):
    hedge = record("It may rain.", [], [(["may"], ["rain"])])
    page = view(jsonl(record(*UNHAPPY, confidence=0.984), hedge))
    assert page.locator(".np-text").all_inner_texts() == ["He  was unhappy.", "It may rain."]
    assert texts(page, "main .np-cue") == ["un", "may"]
    assert texts(page, "main .np-scope") == ["He  was", "happy", "rain"]
    assert texts(page, "main .np-event") == ["happy"]
    assert texts(page, ".np-label") == ["negation 0.98", "speculation"]
    shapes = page.locator(".np-text :is(b, u, i)").evaluate_all(
        """marks => marks.map(mark => getComputedStyle(mark))
            .map(style => [style.fontWeight, style.fontStyle, style.borderStyle].join())"""
    )
    assert len(set(shapes)) == 5
    assert page.locator("svg").count() == 2


def test_unlabelled_text_is_not_negation_free(cli, visit, jsonl, record, tmp_path):
    result = cli(
        "view", jsonl(record("It is not."), record("It is.", [])), "-o", tmp_path / "p.html"
    )
    assert "unlabelled" in result.stderr
    page = visit(tmp_path / "p.html")
    assert texts(page, ".np-label") == ["unlabelled", "no negation"]
    assert "1 unlabelled sentence" in page.inner_text("header")


def test_each_mapping_draws_its_own_arcs(view, root):
    path = root / "fixtures/sample/dev.txt"
    page = view(path, "--mapping", "direct")
    assert page.input_value("#mapping") == "direct"
    page.fill("#search", "*un*")
    page.select_option("#show", "cues")
    sentences = [
        sentence
        for sentence in read_corpus(path)
        if sentence.negations and "un" in sentence.text.lower()
    ]
    assert sentences

    def arcs(mapping, sentence):
        try:
            return [[*ends, label] for ends, label in sorted(mapping.encode(sentence).items())]
        except InputError:
            return []

    for name in Mapping.names():
        page.select_option("#mapping", name)
        expected = [arcs(Mapping.by_name(name), sentence) for sentence in sentences]
        assert page.locator("article:not([hidden]) figure").evaluate_all(ARCS) == expected
    page.select_option("#mapping", "nested")
    assert page.locator("svg").evaluate_all(
        """drawings => drawings.every(svg => {
            const boxes = [...svg.querySelectorAll('text')].map(text => text.getBBox());
            return boxes.every((a, i) => a.x >= 0 && a.x + a.width <= svg.width.baseVal.value &&
                boxes.slice(i + 1).every(b => a.x + a.width <= b.x || b.x + b.width <= a.x ||
                    a.y + a.height <= b.y || b.y + b.height <= a.y));
        })"""
    ), "labels or words collide"
    page.select_option("#mapping", "")
    assert page.locator("svg").count() == 0


def test_an_installed_mapping_is_drawn_or_says_why_not(view, jsonl, record, tmp_path):
    (tmp_path / "odd.py").write_text(PLUGIN)
    (metadata := tmp_path / "odd-1.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: odd\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[negation_parsing.mappings]\nodd = odd:Odd\n")
    path = jsonl(record(*UNHAPPY), record("No", [(["No"],)]))
    page = view(path, env={**os.environ, "PYTHONPATH": str(tmp_path)})
    page.select_option("#mapping", "odd")
    assert page.locator("figure").evaluate_all(ARCS) == [[[0, 1, "<script>"]], []]
    assert texts(page, "figcaption") == [
        "negation · odd mapping · cannot hold 1 negation exactly",
        "negation · odd mapping · not drawn: <b>too short</b>",
    ]


def test_markup_stays_text(view, jsonl, record):
    words = ["<script>alert(1)</script>", "</template></svg><!--", "\"'>&amp;"]
    text = f"not {' '.join(words)} \0\ud800"
    name = "<img src=x onerror=alert(2)>.jsonl"
    gold = jsonl(record(text, [(["not"], words)], id=words[0]), name=name)
    system = jsonl(record(text, [(["not"],)], id=words[0]), name="2" + name)
    page = view(system, "--gold", gold)
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    assert texts(page, ".np-text") == [f"not {' '.join(words)} ␀\ufffd"] * 2
    assert texts(page, "svg .word")[1:4] == words
    assert page.inner_text(".name") == words[0]
    assert page.inner_text("q") == " ".join(words)
    assert name in page.title() and name in page.inner_text("header")
    assert "default-src 'none'" in page.get_attribute("meta[http-equiv]", "content")


def test_right_to_left_on_a_narrow_dark_screen(view, jsonl, record):
    hebrew = record("Dana לא פתחה את הדלת", [(["לא"], ["Dana", "פתחה את הדלת"])])
    wide = record("x" * 500 + " a" * 60 + " not", [(["not"], ["x" * 500])], id="y" * 200)
    page = view(jsonl(hebrew, wide), viewport={"width": 320, "height": 600}, color_scheme="dark")
    for selector in ".np-text > *", "svg .word":
        marks = page.locator("article").first.locator(selector)
        lefts = marks.evaluate_all("all => all.map(mark => mark.getBoundingClientRect().left)")
        assert lefts == sorted(lefts, reverse=True)
    assert page.evaluate(FITS)
    assert 0 < page.locator("svg .cue").last.bounding_box()["x"] < 320
    background = "getComputedStyle(document.body).backgroundColor"
    dark = page.evaluate(background)
    page.emulate_media(color_scheme="light")
    assert page.evaluate(background) != dark


def test_a_large_corpus_is_paged_and_searched_whole(view, jsonl, record):
    records = [record(f"It is not w{n}.", [(["not"], [f"w{n}"])], id=n) for n in range(1010)]
    page = view(jsonl(*records))
    assert page.inner_text("#status") == "1,010 of 1,010 sentences, showing 1–50"
    page.locator(".next").last.click()
    assert texts(page, "article:not([hidden]) .np-scope")[0] == "w50"
    assert page.locator("svg").count() == 50
    page.locator(".page").first.fill("999")
    page.keyboard.press("Enter")
    assert page.inner_text("#status").endswith("1,001–1,010")
    page.fill("#search", "NOT w999")
    assert texts(page, "article:not([hidden]) .np-scope") == ["w999"]


def test_the_first_search_of_ten_thousand_sentences_reads_only_those_shown(view, jsonl, record):
    page = view(jsonl(*(record(f"It is w{n}.", []) for n in range(10_000))))
    page.evaluate(COUNT_READS)
    page.fill("#search", "w9999")
    assert 0 < page.evaluate("reads") < 1000
    assert numbers(page) == [10_000]


def test_the_address_holds_the_view(view, jsonl, record, tmp_path):
    records = [record(f"It is not w{n}.", [(["not"], [f"w{n}"])]) for n in range(120)]
    page = view(jsonl(record("It is.", []), *records))

    def shown():
        controls = [page.input_value(name) for name in ("#search", "#show", "#mapping")]
        return *controls, numbers(page)[0], page.locator("figcaption").first.text_content()

    steps = [shown()]
    for act in (
        lambda: page.locator("#search").press_sequentially("not"),
        lambda: page.select_option("#show", "cues"),
        lambda: page.locator(".next").first.click(),
        lambda: page.select_option("#mapping", "direct"),
    ):
        act()
        steps.append(shown())
    assert steps[-1] == ("not", "cues", "direct", 52, "negation · direct mapping")
    assert page.url.endswith("#find=not&show=cues&graph=direct&page=2")
    page.reload()
    assert shown() == steps[-1]
    page.goto("about:blank")
    for step in reversed(steps):
        page.go_back()
        assert shown() == step

    address = (tmp_path / "page.html").as_uri()
    page.goto(f"{address}#show=errors&graph=x&page=1e99&kind=x&sentence=-1&fit=%")
    assert shown() == ("", "all", "nested", 101, "negation · nested mapping")
    page.click("a:text-is('115')")
    assert page.url == f"{address}#sentence=115"
    page.goto(f"{address}#find=w1&sentence=90")
    page.reload()
    assert page.inner_text(".linked a") == "90"
    assert 0 <= page.locator(".linked").bounding_box()["y"] < page.viewport_size["height"]


def test_the_keyboard_follows_the_page_to_its_top(view, jsonl, record):
    page = view(jsonl(*[record("It is.", [])] * 160))
    page.locator(".next").last.press("Enter")
    page.keyboard.press("Space")
    assert numbers(page)[0] == 51
    page.keyboard.press("Tab")
    assert page.inner_text(":focus") == "51"


def test_find_takes_whole_words_and_marks_them(view, jsonl, record):
    sentences = [
        *("It is in every note.", "No, NEVER.", "He did n't win.", "She didn’t, and won't."),
        *("A cafe\u0301 (new).", "A cafe.", "我不喜欢猫"),
    ]
    unhappy = record("He was unhappy.", [(["un"], ["happy"], [], ["happy"])], id="note-7")
    page = view(jsonl(*(record(text, []) for text in sentences), unhappy))
    before = texts(page, ".np-text")
    for query, found, hits in [
        ("never", [2], ["NEVER"]),
        ("no", [2], ["No"]),
        ("no , never", [2], ["No, NEVER"]),
        ("inevery", [], []),
        ("didn't", [3, 4], ["did n't", "didn’t"]),
        ("did n't", [3, 4], ["did n't", "didn’t"]),
        ("n't", [3, 4], ["n't", "n’t", "n't"]),
        ("did", [3, 4], ["did", "did"]),
        ("won", [], []),
        ("café (", [5], ["cafe\u0301 ("]),
        ("cafe", [6], ["cafe"]),
        ("喜欢", [7], ["喜欢"]),
        ("was unhappy.", [8], ["was ", "un", "happy", "."]),
        ("*happy", [8], ["happy"]),
        ("nev*", [2], ["NEV"]),
        ("note-7", [8], ["note-7"]),
        ("7", [], []),
        ('"never"', [2], ["NEVER"]),
        ("negated", [], []),
        ("*", [], []),
        ("[\\", [], []),
    ]:
        page.fill("#search", query)
        assert (query, numbers(page), texts(page, ".hit")) == (query, found, hits)
        assert page.is_visible("#nothing") == (not found)
    page.click("#clear")
    assert (texts(page, ".np-text"), texts(page, ".hit")) == (before, [])


def test_wide_graphs_line_up_scroll_together_and_fit(view, jsonl, record):
    text = "not never " + " ".join(f"w{n}x" for n in range(60))
    gold = jsonl(record(text, [(["not"], [text[10:]])]), name="gold.jsonl")
    page = view(jsonl(record(text, [(["never"], ["w1x"])])), "--gold", gold)
    page.locator(".drawing").last.evaluate("drawing => drawing.scrollLeft = 300")
    page.wait_for_function("() => document.querySelector('.drawing').scrollLeft === 300")
    words = page.locator("svg .word:last-child").all()
    assert words[0].bounding_box()["x"] == words[1].bounding_box()["x"] > 1280
    page.check("#fit")
    assert all(0 < word.bounding_box()["x"] < 1280 for word in words)


def test_flags_are_drawn_and_filtered(view, jsonl, flagged):
    page = view(jsonl(flagged), "--sentences")
    assert "1 negation · 1 historical cue · 1 other person cue" in page.inner_text("header")
    assert texts(page, ".chip") == ["negated 1", "historical 1", "other person 1", "text 1"]
    colours = page.locator(".np-target .np-flag").evaluate_all(
        "flags => flags.map(flag => getComputedStyle(flag).backgroundColor)"
    )
    assert len(set(colours)) == 4
    assert texts(page, "figcaption") == ["negation · nested mapping"]
    page.check("[value=other_person]")
    assert numbers(page) == [2]
    assert texts(page, ".np-entity:visible .np-flag") == ["historical", "other person"]


def test_any_phenomenon_is_compared(view, jsonl, flagged):
    system = {**flagged, "other_phenomena": {"historical": []}}
    page = view(jsonl(system), "--gold", jsonl(flagged, name="gold.jsonl"))
    assert page.inner_text("#status") == "1 error · 1 of 3 sentences"
    assert texts(page, ".absent:visible") == [
        "no such historical cue",
        "unlabelled for other person, so not compared",
    ]


def test_a_very_long_sentence_says_what_it_leaves_out(view, jsonl, record):
    words = [f"w{n}x" for n in range(5000)]
    negations = [([words[n]], [words[n + 1]]) for n in range(10, 5000, 20)]
    page = view(jsonl(record(" ".join(words), negations)))
    lines = texts(page, ".np-line .np-text")
    assert len(lines) == 250
    assert lines[0] == f" … {' '.join(words[4:18])} … "
    assert "not drawn: this sentence has 5,000 tokens" in page.inner_text(".graph")
    page.click("summary")
    assert page.inner_text("details .np-text").split() == words
    assert page.evaluate(FITS)


def test_the_text_needs_no_script(view, jsonl, record):
    page = view(jsonl(record(*UNHAPPY)), java_script_enabled=False)
    assert page.is_visible("main .np-cue")


def test_errors_are_counted_and_filtered(view, jsonl, record):
    cases = [
        ("A is unfit.", [(["un"], ["A is", "fit"])], []),
        ("B did not go.", [(["not"], ["B did", "go"])], []),
        ("C did not go.", [(["not"], ["C did", "go"])], [(["not"], ["go"])]),
        ("D is unique.", [], [(["un"], ["ique"])]),
        ("E did not go.", [(["not"], ["go"])], [(["not"], ["go"])]),
    ]
    gold = jsonl(*(record(text, right) for text, right, _ in cases), name="gold.jsonl")
    page = view(jsonl(*(record(text, found) for text, _, found in cases)), "--gold", gold)

    def shown():
        return "".join(text[0] for text in page.locator(".np-text:visible").all_text_contents())

    assert shown() == "ABCCD"
    assert page.inner_text("#status") == "4 errors · 4 of 5 sentences"
    assert [row.split("\n") for row in page.locator(".kind:visible").all_inner_texts()] == [
        ["missed cue", "2", "Gold has a cue, and the system has none there."],
        ["spurious cue", "1", "The system has a cue where gold has none."],
        ["scope short left", "1", "The scope starts too late."],
    ]
    lengths = [bar.bounding_box()["width"] for bar in page.locator(".length:visible").all()]
    assert lengths == pytest.approx([lengths[0], lengths[0] / 2, lengths[0] / 2], abs=1)
    assert texts(page, ".chip:visible") == ["word 2", "affix 2"]
    assert page.inner_text(".differences") == "scope lacks C did"
    page.check("[value=missed_cue]")
    assert shown() == "AB"
    page.check("[value=affix]")
    assert shown() == "A"
    assert page.locator(".count:visible").all_text_contents() == ["1", "1", "0", "1", "1"]
    page.check("[value=spurious_cue]")
    assert shown() == "AD"
    page.reload()
    assert (shown(), page.locator("input:checked").count()) == ("AD", 3)
    page.click("#clear")
    assert (shown(), page.locator("input:checked").count()) == ("ABCCD", 0)
    assert page.evaluate("document.activeElement.id") == "show"
    page.go_back()
    assert (shown(), page.locator("input:checked").count()) == ("AD", 3)
    page.select_option("#show", "all")
    assert shown() == "ABCCDEE"
    assert page.locator("input:checked").count() == 0


def test_counterparts_share_a_row(view, jsonl, record):
    text = "I never said it may not be unsafe."
    never, not_, un = (["never"], ["said"]), (["not"], ["be"]), (["un"], ["safe"])
    gold = jsonl(record(text, [never, not_, un], [(["may"],)]), name="gold.jsonl")
    page = view(jsonl(record(text, [un, un, never])), "--gold", gold)
    rows = page.locator(".pair").evaluate_all(
        """rows => rows.map(row => ['.gold .np-cue', '.system .np-cue', '.error b']
            .map(selector => row.querySelector(selector)?.textContent ?? '-').join())"""
    )
    assert rows == [
        "never,never,-",
        "not,-,missed cue",
        "-,un,spurious cue",
        "un,un,-",
        "may,-,-",
    ]
    assert "not compared" in page.locator(".pair").last.inner_text()


def test_a_perfect_system_opens_on_every_sentence(view, root):
    path = root / "fixtures/sample/dev.txt"
    page = view(path, "--gold", path)
    assert page.inner_text("#status").startswith("0 errors · 80 of 80 sentences")


def test_a_notebook_fragment_keeps_to_itself(visit, tmp_path):
    tokens = ("not", "<script>alert(1)</script>")
    negation = Negation(whole_tokens(tokens, [0]), whole_tokens(tokens, [1]))
    path = tmp_path / "notebook.html"
    path.write_text(notebook_html([Sentence(tokens, (negation,))]), encoding="utf-8")
    page = visit(path)
    assert page.locator("script").count() == 0
    assert page.inner_text(".np-text .np-scope") == tokens[1]
    selectors = page.evaluate("[...document.styleSheets[0].cssRules].map(r => r.selectorText)")
    assert all(re.match(r" ?\.np-report\b", rule) for rule in ",".join(selectors).split(","))
