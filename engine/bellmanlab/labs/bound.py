"""A lab set up on one model: its fields, and the run that given settings make."""

import inspect
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Annotated, Any, Literal, cast, get_args, get_origin, get_type_hints

from bellmanlab.errors import InputError, no_model
from bellmanlab.labs.controls import Choice, Control, FieldError, Number, PerState, Switch, Words, setting_text
from bellmanlab.labs.definition import Lab, Preset, Run, View
from bellmanlab.labs.display import Display
from bellmanlab.model.mdp import MDP
from bellmanlab.model.numbers import parse_number


@dataclass(frozen=True)
class Field:
    parameter: str
    key: str | None  # within a PerState parameter
    control: Control
    default: str

    @property
    def name(self) -> str:
        return self.parameter if self.key is None else f"{self.parameter}.{self.key}"


def implied_control(name: str, annotation: Any, default: Any) -> Control:
    """The control for a parameter that is annotated with a plain type."""
    if annotation in (Fraction, int, float):
        if name == "gamma":
            return Number("", 0, 1)
        reach = 4 * parse_number(0 if default is inspect.Parameter.empty else default) or Fraction(10)
        return Number(slider=(reach if reach < 0 else 0, abs(reach)))
    if get_origin(annotation) is Literal and all(isinstance(option, str) for option in get_args(annotation)):
        return Choice(options=get_args(annotation))
    if annotation in (bool, str):
        return Switch() if annotation is bool else Words()
    raise InputError(
        f"the lab's parameter `{name}` has no type that makes a control",
        "Annotate it as Fraction, int, float, bool, str or a Literal of strings.",
    )


class BoundLab:
    def __init__(self, lab: Lab, model: MDP | None) -> None:
        self.lab = lab
        self.model = model
        self._parameters = inspect.signature(lab.function).parameters
        if "model" in self._parameters and model is None:
            raise no_model()
        self._groups: list[str] = []
        self.fields = list(self._read_fields())
        self._last: tuple[dict[str, str], Run] | None = None

    def _read_fields(self) -> Iterator[Field]:
        annotations = get_type_hints(self.lab.function, include_extras=True)
        for name, parameter in self._parameters.items():
            if name == "model":
                continue
            kind: Any = annotations.get(name)
            if get_origin(kind) is Annotated:
                kind, control = get_args(kind)[:2]
                if not isinstance(control, Control | PerState):
                    hint = 'Write it like `Annotated[int, Number("Label", 0, 10)]`.'
                    raise InputError(f"the lab's parameter `{name}` is not annotated with a control", hint)
            else:
                control = implied_control(name, kind, parameter.default)
            if isinstance(control, PerState):
                self._groups.append(name)
                for key, member in control.controls(self.model).items() if self.model else ():
                    yield self._field(parameter, key, member)
            else:
                yield self._field(
                    parameter, None, replace(control, kind=kind) if isinstance(control, Number) else control
                )

    def _field(self, parameter: inspect.Parameter, key: str | None, control: Control) -> Field:
        default = (self.model and control.default(self.model)) if callable(control.default) else control.default
        default = parameter.default if default is None else default
        if default is inspect.Parameter.empty:
            raise InputError(f"the lab's parameter `{parameter.name}` has no default", "Give it one with `= value`.")
        label = control.label or parameter.name.replace("_", " ").capitalize()
        return Field(parameter.name, key, replace(control, label=label), setting_text(default))

    @property
    def setting_names(self) -> set[str]:
        return {field.name for field in self.fields} | set(self._groups)

    def expanded(self, settings: Mapping[str, object]) -> dict[str, str]:
        """The text of each field that the settings name, by its own name or by its group's."""
        return {
            field.name: setting_text(settings.get(field.name, settings.get(field.parameter)))
            for field in self.fields
            if field.name in settings or field.parameter in settings
        }

    def completed(self, settings: Mapping[str, object]) -> dict[str, str]:
        return {field.name: field.default for field in self.fields} | self.expanded(settings)

    def describe(self, display: Display, settings: Mapping[str, object]) -> list[dict[str, Any]]:
        """The controls, starting from these settings. A locked page shows this, so it holds no result."""
        texts = self.completed(settings)
        return [
            field.control.describe(display) | {"name": field.name, "value": texts[field.name]} for field in self.fields
        ]

    def presets(self) -> list[Preset]:
        if not callable(self.lab.presets):
            return list(self.lab.presets)
        return list(self.lab.presets(self.model)) if self.model else []

    def arguments(self, settings: Mapping[str, object]) -> dict[str, Any]:
        """Parse every field, and raise all the bad entries together."""
        texts = self.completed(settings)
        arguments: dict[str, Any] = {group: {} for group in self._groups}
        errors = []
        for field in self.fields:
            try:
                value = field.control.parse(texts[field.name])
            except InputError as error:
                errors.append(FieldError(field.name, error.cause, error.hint))
                continue
            if field.key is None:
                arguments[field.parameter] = value
            else:
                arguments[field.parameter][field.key] = value
        if errors:
            raise ExceptionGroup("bad entries", errors)
        return arguments

    def run(self, settings: Mapping[str, object]) -> Run:
        texts = self.completed(settings)
        if self._last is None or self._last[0] != texts:
            model = {"model": self.model} if "model" in self._parameters else {}
            call = partial(self.lab.function, **model, **self.arguments(texts))
            result: Any = call()
            if inspect.isgenerator(result):  # Nothing has run yet, and it may yield frames for a long time.
                result = Run({"result": View(self.lab.title, cast(Any, call))})
            elif not isinstance(result, Run):
                blocks = list(result) if isinstance(result, Iterable) else [result]
                result = Run({"result": View(self.lab.title, lambda: blocks)})
            if not result.views:
                raise InputError("the lab's run has no views", "Give it at least one `View`.")
            self._last = (texts, result)
        return self._last[1]
