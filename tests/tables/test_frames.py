import pandas
import polars
import pytest

from negation_parsing import InputError, load

TEXTS = ["No cough. Possible flu.", None, "Fine.", float("nan")]
INDEX = pandas.Index(["b", "a", "b", "z"], name="note")


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_column_gives_a_frame_with_its_index(dtype):
    frame = load().annotate_column(pandas.Series(TEXTS, INDEX, dtype))
    pandas.testing.assert_index_equal(frame.index, INDEX)
    assert frame["negation_count"].fillna(-1).tolist() == [1, -1, 0, -1]
    first, missing, plain, _ = frame["negation_instances"]
    assert first[0]["target"][0]["text"] == "cough" and missing is None and plain == []


@pytest.mark.parametrize("per", ["text", "instance"])
def test_a_frame_saves_as_parquet(per):
    frame = load().annotate_column(pandas.Series(TEXTS, INDEX), per, on_error="record")
    frame.to_parquet("frame.parquet")
    assert pandas.read_parquet("frame.parquet").shape == frame.shape


def test_the_documented_joins_are_right_on_an_index_that_repeats():
    notes = pandas.DataFrame({"text": TEXTS}, INDEX)
    joined = notes.assign(**load().annotate_column(notes["text"]))
    assert joined["negation_count"].fillna(-1).tolist() == [1, -1, 0, -1]
    instances = load().annotate_column(notes["text"], per="instance")
    assert notes["text"].iloc[instances["position"]].tolist()[:2] == [TEXTS[0]] * 2


def test_a_row_for_each_instance_repeats_the_index():
    index = pandas.MultiIndex.from_arrays([INDEX, range(4)])
    frame = load().annotate_column(pandas.Series(TEXTS, index), per="instance")
    pandas.testing.assert_index_equal(frame.index, index[[0, 0, 1, 2, 3]])
    assert frame["target"].tolist() == ["cough", "flu", None, None, None]
    assert frame["phenomenon"].tolist()[:2] == ["negation", "speculation"]


@pytest.mark.parametrize("per", ["text", "instance"])
def test_a_bad_value_stops_it_or_is_recorded(per):
    column = pandas.Series(["No.", 7], index=[10, 20])
    with pytest.raises(InputError, match="item 1: expected a string, not int"):
        load().annotate_column(column, per)
    errors = load().annotate_column(column, per, on_error="record")["error"]
    assert errors.to_dict() == {10: None, 20: "item 1: expected a string, not int"}
    assert load().annotate_column(column[:0], per).empty


def test_calling_the_model_on_a_column_gives_documents():
    documents = load()(pandas.Series(TEXTS))
    assert [document.text for document in documents] == [TEXTS[0], "", "Fine.", ""]


def test_a_whole_frame_is_refused():
    for call in load(), load().annotate_column:
        with pytest.raises(InputError, match="pass a column"):
            call(pandas.DataFrame({"text": TEXTS}))


def test_on_error_is_the_commands(annotate, save):
    records = [{"id": 1, "text": "No."}, {"id": 2, "text": 5}]
    good, bad = load()(records, on_error="record")
    expected = annotate(save("a.jsonl", records), "--on-error", "record")
    assert good.to_json() == expected[0]
    assert bad.to_json() == expected[1] | {"error": 'item 1: "text" must be a string, not int'}
    assert not hasattr(bad, "negations")
    with pytest.raises(InputError, match="on_error must be"):
        load()(records, on_error="ignore")


def as_records(frame):
    """By way of Parquet, which takes only plain values."""
    (frame.to_parquet if isinstance(frame, pandas.DataFrame) else frame.write_parquet)("a.parquet")
    return polars.read_parquet("a.parquet").to_dicts()


@pytest.fixture(params=["pandas", "polars"])
def column_of(request):
    if request.param == "polars":
        return polars.Series
    return lambda values: pandas.Series(values, INDEX[: len(values)])


def test_terms_give_a_column_of_verdicts_each(column_of):
    texts = column_of(TEXTS[:3])
    rows = as_records(load().annotate_column(texts, terms={"cough": [], "influenza": ["flu"]}))
    verdicts = [(row["cough"], row["influenza"]) for row in rows]
    assert verdicts == [("absent", "uncertain"), (None, None), ("unmentioned", "unmentioned")]
    rows = as_records(load().annotate_column(texts, "entity", terms=["flu", "cough"]))
    cells = [(row["position"], row["concept"], row["negated_cue"]) for row in rows]
    assert cells == [(0, "cough", "No"), (0, "flu", None), (1, None, None), (2, None, None)]


@pytest.mark.parametrize("entity", [{"start": 3, "end": 8}, (3, 8)])
def test_entities_get_their_flags(column_of, entity):
    texts, entities = column_of(TEXTS[:3]), column_of([[entity], None, []])
    rows = as_records(load().annotate_column(texts, entities=entities))
    [flagged], missing, none = (row["flagged_entities"] for row in rows)
    assert (flagged["entity"], flagged["negated"], missing, none) == ("cough", True, None, [])
    rows = as_records(load().annotate_column(texts, "entity", entities=entities))
    assert [row["negated"] for row in rows] == [True, None, None]


def test_an_entitys_own_keys_come_back(column_of):
    texts, entities = column_of(TEXTS[:1]), column_of([[{"start": 3, "end": 8, "cui": "C1"}]])
    assert as_records(load().annotate_column(texts, "entity", entities=entities))[0]["cui"] == "C1"
    [row] = as_records(load().annotate_column(texts, entities=entities))
    assert row["flagged_entities"][0]["cui"] == "C1"


def test_a_polars_column_gives_instances():
    frame = load().annotate_column(polars.Series(TEXTS[:3]))
    assert frame["negation_count"].to_list() == [1, None, 0]
    assert frame["negation_instances"][0][0]["target"][0]["text"] == "cough"


def test_entities_must_be_the_texts_own():
    texts = pandas.Series(["No cough.", "Fine."])
    for entities in pandas.Series([[]]), pandas.Series([[], []], index=[1, 0]):
        with pytest.raises(InputError, match="entities"):
            load().annotate_column(texts, entities=entities)
