import pytest
from hypothesis import given
from hypothesis import strategies as st

from negation_parsing.text.lists import headed_items
from negation_parsing.text.sentences import sentence_spans


def lists_of(text):
    """Each heading, which is the last sentence up to its colon, with its items."""
    return [
        [sentences(text[:colon_end])[-1], *(text[item.start : item.end] for item in items)]
        for colon_end, items in headed_items(text)
    ]


def sentences(text):
    return [text[start:end] for start, end in sentence_spans(text)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", " \n"])
@pytest.mark.parametrize(
    "text",
    [
        "Denies:\n- fever\n- chills",
        "Denies:\n-fever\n-chills\n",
        "Denies:\n  *fever\n  *chills\n",
        "Denies:\n\n1. fever\n2) chills\n\nrash",
        "Denies:\n1.fever\n2.chills",
        "Denies:\nfever\nchills",
        "\ufeffDenies:\n\tfever\n\tchills\n\nrash",
        "Seen today. Denies:\n• fever\n• chills\nreturns tomorrow",
        "Denies:\nfever\nchills\nPlan: rest",
        "Denies:\nfever\nchills\nReports:",
        "Denies:\nfever\nchills\nShe has a cough.",
        "Denies:\nfever\nchills\nCough began late last week\nand has not eased since then.",
        "- Denies:\n  - fever\n  - chills\n- Has a cough",
    ],
)
def test_items_follow_their_heading_and_are_sentences(text, line_end):
    text = text.replace("\n", line_end)
    assert lists_of(text) == [["Denies:", "fever", "chills"]]
    assert {"Denies:", "fever", "chills"} <= set(sentences(text))


@pytest.mark.parametrize(
    "text, lists",
    [
        ("Denies:\nfever\nReports:\ncough", [["Denies:", "fever"], ["Reports:", "cough"]]),
        ("Denies:\n- pain on\n  walking\n- rash", [["Denies:", "pain on\n  walking", "rash"]]),
        ("**Denies:**\n- fever", [["**Denies:**", "fever"]]),
        ("Signs:\n-fever\n+cough", [["Signs:", "-fever", "+cough"]]),
        ("Negative for:\nHepatitis A\nGout", [["Negative for:", "Hepatitis A", "Gout"]]),
        ("Denies: fever\nchills", []),
        ("Denies:\n\n\n- fever", []),
        ("Denies:\n", []),
        ('He said:\n\n"Never again."', []),
    ],
)
def test_lists(text, lists):
    assert lists_of(text) == lists


@pytest.mark.parametrize(
    "text",
    [
        "The reason was this:\nthe committee could not\nagree on a date.",
        "The reason was this:\nthe valve that we bought last\nyear never worked properly\nagain.",
        "The reason was this:\nnobody whom we asked in the village that week could tell us\nwhy.",
        "After many days of asking around in the village we learnt this:\nnobody knew",
        "Denies:\nfever,\nchills or\ncough",
    ],
)
def test_wrapped_prose_is_no_list(text):
    assert lists_of(text) == []
    assert sentences(text) == [text]


_PIECES = [*":\n\r -+*.,\u200b\x1c", ":\n", "\n- ", "1.", "fever", "No", "the", "Plan:"]


@given(st.lists(st.sampled_from(_PIECES), max_size=30).map("".join))
def test_items_are_in_order_and_begin_and_end_with_sentences(text):
    starts = {start for start, _ in sentence_spans(text)}
    ends = {end for _, end in sentence_spans(text)}
    position = 0
    for colon_end, items in headed_items(text):
        for _, start, end in [(0, colon_end - 1, colon_end), *items]:
            assert position <= start < end
            position = end
        assert all(item.start in starts and item.end in ends for item in items)
