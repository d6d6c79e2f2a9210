"""The evidence for an entity's flags, as medspaCy's later components expect it of ConText."""

from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from negation_parsing.inference import spacy_flags
from negation_parsing.inference.spacy_groups import covering

_CATEGORY_OF_FLAG = {
    "negated": "NEGATED_EXISTENCE",
    "uncertain": "POSSIBLE_EXISTENCE",
    "hypothetical": "HYPOTHETICAL",
    "historical": "HISTORICAL",
    "other_person": "FAMILY",
}
_MODIFIERS, _GRAPH = "modifiers", "context_graph"
_TARGET_GROUP = "medspacy_spans"


class Modifier(NamedTuple):
    """A cue, with the attributes of a ConTextModifier. The two ranges count tokens."""

    category: str
    direction: str
    span: Span
    modifier_span: tuple[int, int]
    scope_span: tuple[int, int]


class ContextGraph(NamedTuple):
    targets: list[Span]
    modifiers: list[Modifier]
    edges: list[tuple[Span, Modifier]]


def register() -> None:
    """What ConText itself sets is still what these give."""
    if spacy_flags.can_replace(Span, _MODIFIERS):
        Span.set_extension(_MODIFIERS, getter=_modifiers, setter=_set_modifiers, force=True)
    if spacy_flags.can_replace(Doc, _GRAPH):
        Doc.set_extension(_GRAPH, getter=_graph, setter=_set_graph, force=True)


def _modifiers(entity: Span) -> Any:
    if (key := spacy_flags.key_of(_MODIFIERS, entity)) in entity.doc.user_data:
        return entity.doc.user_data[key]
    answers = [each for each in spacy_flags.answers_for(entity) if "is_negated" in each.attributes]
    if not answers or not answers[-1].applies_to(entity):
        return ()
    answer = answers[-1]

    def tokens(spans: Any) -> Span:
        return covering(entity.doc, answer.start + spans[0].start, answer.start + spans[-1].end)

    modifiers = []
    for flag, instances in answer.status(entity).evidence.items():
        for instance in instances:
            cue, scope = tokens(instance.cue[:1]), tokens(instance.target or instance.scope)
            direction = "FORWARD" if cue.start <= entity.start else "BACKWARD"
            ranges = (cue.start, cue.end), (scope.start, scope.end)
            modifiers.append(Modifier(_CATEGORY_OF_FLAG[flag], direction, cue, *ranges))
    return tuple(modifiers)


def _set_modifiers(entity: Span, modifiers: Any) -> None:
    entity.doc.user_data[spacy_flags.key_of(_MODIFIERS, entity)] = modifiers


def _graph(doc: Doc) -> Any:
    if (key := ("._.", _GRAPH, None, None)) in doc.user_data:
        return doc.user_data[key]
    if not spacy_flags.answers_for(doc[:]):
        return None
    targets = list(dict.fromkeys([*doc.ents, *doc.spans.get(_TARGET_GROUP, ())]))
    edges = [(target, modifier) for target in targets for modifier in _modifiers(target)]
    return ContextGraph(targets, list(dict.fromkeys(modifier for _, modifier in edges)), edges)


def _set_graph(doc: Doc, graph: Any) -> None:
    doc.user_data["._.", _GRAPH, None, None] = graph
