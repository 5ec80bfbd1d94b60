"""Requests that reach every library module that marking needs. See `worker/tracing.py`."""

from collections.abc import Iterator
from typing import Any

from bellmanlab.model.starters import starter_paths


def requests(thorough: bool) -> Iterator[dict[str, Any]]:
    model = {"name": "camp-mine.toml", "text": starter_paths()["camp-mine"].read_text("utf-8")}
    question = {"model": model, "answer": "solve(model, '1/2').values['mine']", "expected": ["44/7"], "evidence": ""}
    yield question | {"operation": "question.choice", "keys": ["44 / 7"], "given": "0"}
    yield question | {"operation": "question.typed", "given": "６．２８６", "variants": "[{'r': 1}]"}
    yield {"operation": "question.formula", "key": "1/(1 - γ)", "given": "γ²"}
