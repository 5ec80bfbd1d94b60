"""Requests that mark predictions and exercises. The key is computed here, from the premise, each time."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from bellmanlab.labs.requests import Request
from bellmanlab.labs.views.block import Block, Data, Serialiser
from bellmanlab.labs.views.simple import Facts, Note
from bellmanlab.model.numbers import parse_number
from bellmanlab.questions.expressions import evaluate
from bellmanlab.questions.marking import matching, verdict
from bellmanlab.text import Text


def computed(request: Request, source: str) -> Any:
    return evaluate(source, request.model, request.fields.get("modules", ()))


def evidence_blocks(evidence: object) -> list[Block]:
    if isinstance(evidence, Block):
        return [evidence]
    if isinstance(evidence, Mapping):
        return [Facts(list(evidence.items()))]
    if isinstance(evidence, list | tuple) and evidence and all(isinstance(item, Block) for item in evidence):
        return list(evidence)
    return [Note(evidence if isinstance(evidence, Text) else Text("The engine computes: @answer", answer=evidence))]


def choice(request: Request) -> Data:
    """Which options match the answer, and the evidence: the author's expression, or else the answer itself."""
    answer = computed(request, request.fields["answer"])
    keys = [computed(request, key) for key in request.fields["keys"]]
    evidence = computed(request, source) if (source := request.fields.get("evidence")) else answer
    serialiser = Serialiser(request.display, interactive=False)
    return {"matching": matching(answer, keys), "evidence": serialiser.blocks(evidence_blocks(evidence))}


def typed(request: Request) -> Data:
    answer = computed(request, request.fields["answer"])
    mistakes = [computed(request, key) for key in request.fields["keys"]]
    within = parse_number(request.fields["within"]) if request.fields.get("within") else Fraction(0)
    names = request.model.names.values() if request.model else ()
    return verdict(request.fields["typed"], answer, mistakes, within, names)


OPERATIONS = {"choice": choice, "typed": typed}
