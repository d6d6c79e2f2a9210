"""negspacy and medspaCy, set up for clinical text. They have an environment without our package."""

from importlib.metadata import version
from typing import Any

NEGSPACY, MEDSPACY = "negspacy", "medspaCy"
# Plain medspaCy is as it ships. These are its fastest and its most accurate set-ups.
WITH_SENTENCIZER = f"{MEDSPACY} with spaCy's sentencizer"
WITH_SECTIONIZER = f"{MEDSPACY} with its sectionizer"
SPANISH_NEGSPACY = f"{NEGSPACY} with its Spanish terms"
PEERS = (NEGSPACY, SPANISH_NEGSPACY, MEDSPACY, WITH_SENTENCIZER, WITH_SECTIONIZER)
# For each flag that a package has, its attribute on an entity.
ATTRIBUTES = {
    NEGSPACY: {"negated": "negex"},
    MEDSPACY: {
        "negated": "is_negated",
        "uncertain": "is_uncertain",
        "hypothetical": "is_hypothetical",
        "historical": "is_historical",
        "other_person": "is_family",
    },
}


Case = dict[str, Any]


def package_of(peer: str) -> str:
    return peer.split()[0]


class Peer:
    def __init__(self, name: str) -> None:
        is_negspacy = package_of(name) == NEGSPACY
        self._nlp = (
            _negspacy("en" if name == NEGSPACY else "es")
            if is_negspacy
            else medspacy_pipeline(name)
        )
        self._attributes = ATTRIBUTES[package_of(name)]
        self.version = version(package_of(name).lower())

    def annotate(self, cases: list[Case]) -> None:
        for _ in self._nlp.pipe(self._with_entities(case)[0] for case in cases):
            pass

    def annotate_one(self, case: Case) -> None:
        self._nlp(self._with_entities(case)[0])

    def flags(self, cases: list[Case]) -> list[list[dict[str, bool]]]:
        return list(map(self._flags_of, cases))

    def _flags_of(self, case: Case) -> list[dict[str, bool]]:
        document, spans = self._with_entities(case)
        self._nlp(document)
        return [
            {flag: bool(span._.get(attribute)) for flag, attribute in self._attributes.items()}
            for span in spans
        ]

    def _with_entities(self, case: Case) -> tuple[Any, list[Any]]:
        """A Doc for the pipeline, and the span of each entity."""
        from spacy.util import filter_spans

        document = self._nlp.make_doc(case["text"])
        spans = [
            document.char_span(entity["start"], entity["end"], "ENTITY", alignment_mode="expand")
            for entity in case["entities"]
        ]
        # spaCy's entities cannot overlap. One that is left out keeps its flags false.
        document.ents = filter_spans(spans)
        return document, spans


def _negspacy(language: str) -> Any:
    import spacy
    from negspacy.negation import Negex  # noqa: F401 (it registers the component)
    from negspacy.termsets import termset

    nlp = spacy.blank(language)
    # Without this, the cues and entities in `n/v/d` would be one token.
    infixes = spacy.util.compile_infix_regex([*nlp.Defaults.infixes, "/"])
    nlp.tokenizer.infix_finditer = infixes.finditer
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("negex", config={"neg_termset": termset(f"{language}_clinical").get_patterns()})
    return nlp


def medspacy_pipeline(name: str) -> Any:
    import medspacy  # type: ignore[import-not-found]
    from loguru import logger  # type: ignore[import-not-found]

    # PyRuSH would spend its time on logging each token.
    logger.remove()
    nlp = medspacy.load()
    if name == WITH_SENTENCIZER:
        nlp.remove_pipe("medspacy_pyrush")
        nlp.add_pipe("sentencizer", first=True)
    elif name == WITH_SECTIONIZER:
        nlp.add_pipe("medspacy_sectionizer")
    return nlp
