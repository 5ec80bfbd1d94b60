"""A request as a dict, for the operations that have no typed request yet."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from bellmanlab.labs import request as typed
from bellmanlab.labs.bound import BoundLab
from bellmanlab.labs.display import Display
from bellmanlab.labs.operations import OPERATIONS as OPERATIONS
from bellmanlab.labs.operations import LabRequest
from bellmanlab.labs.request import model_from as model_from
from bellmanlab.model.mdp import MDP


@dataclass(frozen=True)
class Request:
    fields: Mapping[str, Any]
    catalogue: Mapping[str, str]

    @classmethod
    def read(cls, sent: Mapping[str, Any], catalogue: Mapping[str, str]) -> "Request":
        return cls(sent, catalogue)

    @property
    def model(self) -> MDP | None:
        return typed.Request.read(self.fields, self.catalogue).model

    @property
    def display(self) -> Display:
        return typed.Request.read(self.fields, self.catalogue).display

    @property
    def bound_lab(self) -> BoundLab:
        return LabRequest.read(self.fields, self.catalogue).bound_lab

    @property
    def settings(self) -> Mapping[str, object]:
        return self.fields.get("settings") or {}
