import pytest
from hypothesis import given
from hypothesis import strategies as st

from negation_parsing.corpora import Corpus
from negation_parsing.scoring import break_down, score, thesis
from negation_parsing.scoring.figures import add_up, scores_in
from negation_parsing.scoring.suites import SUITES, suite_by_name


@pytest.fixture(scope="module")
def anchor(sentence):
    """Has every part, so that no denominator is zero."""
    return sentence("He never came", "S C SE")


@given(data=st.data(), suite=st.sampled_from(SUITES))
def test_gold_against_itself_scores_100(aligned, anchor, data, suite):
    gold = [anchor, *data.draw(aligned)[0]]
    assert set(scores_in(score(gold, gold, suite=suite).figures).values()) == {100}


@given(data=st.data(), suite=st.sampled_from(["extended", "nis"]))
def test_corrected_scores_stay_within_0_and_100(aligned, data, suite):
    figures = score(*data.draw(aligned), suite=suite).figures
    assert all(0 <= value <= 100 for value in scores_in(figures).values())


@given(data=st.data(), suite=st.sampled_from(SUITES), published=st.booleans())
def test_counts_add_over_any_split(aligned, anchor, data, suite, published):
    gold, system = ([anchor, *side, anchor] for side in data.draw(aligned))
    cut = data.draw(st.integers(1, len(gold) - 1))

    def total(part):
        corpora = (Corpus("", "", side[part]) for side in (gold, system))
        return suite_by_name(suite, published).tally(*corpora, "negation").total

    halves = zip(total(slice(cut)), total(slice(cut, None)), strict=True)
    assert [a + b for a, b in halves] == pytest.approx(total(slice(None)))


@given(data=st.data())
def test_the_corrected_gold_column_ignores_the_system(aligned, data):
    gold, system = data.draw(aligned)
    perfect, other = score(gold, gold).figures, score(gold, system).figures
    for table in "token_level", "scope_level_a", "scope_level_b":
        assert all(
            row["gold"] == other[table][name]["gold"] for name, row in perfect[table].items()
        )


@given(data=st.data(), published=st.booleans())
def test_the_thesis_columns_are_the_printed_figures(aligned, data, published):
    gold, system = data.draw(aligned)
    pairs = zip(gold, system, strict=True)
    total = add_up(thesis.sentence_counts(g.negations, s.negations, published) for g, s in pairs)
    figures = score(gold, system, as_published=published).figures
    assert len(total) == thesis.COUNTS_LENGTH
    assert thesis.columns(total) == {
        column: figures[table][row]["f1"] for column, (table, row) in thesis.COLUMNS.items()
    }


@given(data=st.data())
def test_the_breakdown_accounts_for_every_wrong_instance_and_sentence(aligned, data):
    gold, system = data.draw(aligned)
    breakdown, figures = break_down(gold, system), score(gold, system).figures
    row = figures["scope_level_a"]["full_negation_no_punct"]
    assert breakdown.instances["correct"]["total"] == row["tp"]
    assert breakdown.counts["spurious_cue"]["total"] == row["fp"]
    wrong = {finding.number for finding in breakdown.findings}
    assert len(wrong) == figures["sentences"]["sentences_with_errors_no_punct"]
