"""negspacy and medspaCy, set up for clinical text. They have an environment without our package."""

from collections.abc import Iterable
from importlib.metadata import version
from typing import Any

NEGSPACY, MEDSPACY = "negspacy", "medspaCy"
PEERS = (NEGSPACY, MEDSPACY)
# For each flag that a peer has, its attribute on an entity.
_ATTRIBUTES = {
    NEGSPACY: {"negated": "negex"},
    MEDSPACY: {
        "negated": "is_negated",
        "uncertain": "is_uncertain",
        "hypothetical": "is_hypothetical",
        "historical": "is_historical",
        "other_person": "is_family",
    },
}


class Peer:
    def __init__(self, name: str) -> None:
        self._nlp = _negspacy() if name == NEGSPACY else _medspacy()
        self._attributes = _ATTRIBUTES[name]
        self.version = version(name.lower())

    def annotate(self, texts: Iterable[str]) -> None:
        for _ in self._nlp.pipe(texts):
            pass

    def flags(self, cases: list[dict[str, Any]]) -> list[list[dict[str, bool]]]:
        return [self._flags_of(case["text"], case["entities"]) for case in cases]

    def _flags_of(self, text: str, entities: list[dict[str, Any]]) -> list[dict[str, bool]]:
        from spacy.util import filter_spans

        document = self._nlp.make_doc(text)
        spans = [
            document.char_span(entity["start"], entity["end"], "ENTITY", alignment_mode="expand")
            for entity in entities
        ]
        # spaCy's entities cannot overlap. One that is left out keeps its flags false.
        document.ents = filter_spans(spans)
        self._nlp(document)
        return [
            {flag: bool(span._.get(attribute)) for flag, attribute in self._attributes.items()}
            for span in spans
        ]


def _negspacy() -> Any:
    import spacy
    from negspacy.negation import Negex  # noqa: F401 (it registers the component)
    from negspacy.termsets import termset

    nlp = spacy.blank("en")
    # Without this, the cues and entities in `n/v/d` would be one token.
    infixes = spacy.util.compile_infix_regex([*nlp.Defaults.infixes, "/"])
    nlp.tokenizer.infix_finditer = infixes.finditer
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("negex", config={"neg_termset": termset("en_clinical").get_patterns()})
    return nlp


def _medspacy() -> Any:
    import medspacy  # type: ignore[import-not-found]
    from loguru import logger  # type: ignore[import-not-found]

    # PyRuSH would spend its time on logging each token.
    logger.remove()
    components = ["medspacy_tokenizer", "medspacy_pyrush", "medspacy_context"]
    return medspacy.load(medspacy_enable=components)
