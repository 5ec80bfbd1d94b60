"""A lab set up on one model: its fields, and the run that given settings make."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from bellmanlab.errors import InputError, no_model
from bellmanlab.labs.controls import Choice, Control, FieldError, Number, PerState, Switch, Words, setting_text
from bellmanlab.labs.definition import Lab, Preset, Run, View
from bellmanlab.labs.display import Display
from bellmanlab.labs.frames import Playback
from bellmanlab.labs.stops import Slider
from bellmanlab.model.mdp import MDP
from bellmanlab.model.numbers import parse_number

KEPT_RUNS = 4  # several figures on the screen may share a lab


@dataclass(frozen=True)
class Field:
    parameter: str
    key: str | None  # within a PerState parameter
    control: Control
    default: str

    @property
    def name(self) -> str:
        return self.parameter if self.key is None else f"{self.parameter}.{self.key}"


@dataclass
class KeptRun:
    """A run, with each view that has been drawn from it."""

    run: Run
    playbacks: dict[str, Playback] = field(default_factory=dict)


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
    """A lab with its model. It keeps its last few runs, so that a tap or a turned page computes nothing again."""

    def __init__(self, lab: Lab, model: MDP | None) -> None:
        self.lab = lab
        self.model = model
        self._parameters = inspect.signature(lab.function).parameters
        if "model" in self._parameters and model is None:
            raise no_model()
        self._groups: list[str] = []
        self.fields = list(self._read_fields())
        self._runs: dict[tuple[str, ...], KeptRun] = {}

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
        return {each.name for each in self.fields} | set(self._groups)

    def expanded(self, settings: Mapping[str, object]) -> dict[str, str]:
        """The text of each field that the settings name, by its own name or by its group's."""
        return {
            each.name: setting_text(settings.get(each.name, settings.get(each.parameter)))
            for each in self.fields
            if each.name in settings or each.parameter in settings
        }

    def completed(self, settings: Mapping[str, object]) -> dict[str, str]:
        return {each.name: each.default for each in self.fields} | self.expanded(settings)

    def describe(self, display: Display, settings: Mapping[str, object]) -> list[dict[str, Any]]:
        """The controls, starting from these settings. A locked page shows this, so it holds no result."""
        texts = self.completed(settings)
        return [each.control.describe(display) | {"name": each.name, "value": texts[each.name]} for each in self.fields]

    def presets(self) -> list[Preset]:
        if not callable(self.lab.presets):
            return list(self.lab.presets)
        return list(self.lab.presets(self.model)) if self.model else []

    def arguments(self, settings: Mapping[str, object]) -> dict[str, Any]:
        """Parse every field, and raise all the bad entries together."""
        texts = self.completed(settings)
        arguments: dict[str, Any] = {group: {} for group in self._groups}
        errors = []
        for each in self.fields:
            try:
                value = each.control.parse(texts[each.name])
            except InputError as error:
                errors.append(FieldError(each.name, error.cause, error.hint))
                continue
            if each.key is None:
                arguments[each.parameter] = value
            else:
                arguments[each.parameter][each.key] = value
        if errors:
            raise ExceptionGroup("bad entries", errors)
        return arguments

    def check_names(self, names: Iterable[str], user: str) -> None:
        """A misspelt name would make a button that does nothing."""
        if unknown := set(names) - self.setting_names:
            hint = f"The lab has: {', '.join(sorted(self.setting_names)) or 'none'}."
            raise InputError(f"{user} names `{min(unknown)}`, which is no control", hint)

    def fields_shown(self, name: str, view: View) -> list[str]:
        """The fields that matter in a view."""
        if view.controls is None:
            return [each.name for each in self.fields if not each.control.views or name in each.control.views]
        self.check_names(view.controls, f"the view `{name}`")
        return list(self.expanded(dict.fromkeys(view.controls, "")))

    def slider(self, settings: Mapping[str, object], name: str) -> Slider:
        """The control that a handle follows, as it stands under these settings."""
        numbers = {each.name: each.control for each in self.fields if isinstance(each.control, Number)}
        if name not in numbers:
            hint = f"The lab's numbers are: {', '.join(numbers) or 'none'}."
            raise InputError(f"a `Drag` names `{name}`, which is no `Number` control", hint)
        control, run = numbers[name], self.run(settings)
        low, high = (
            None if end is None else parse_number(end) for end in control.slider or (control.low, control.high)
        )
        return Slider(
            control.kind(parse_number(self.completed(settings)[name])),
            low,
            parse_number(run.slider_ends[name]) if name in run.slider_ends else high,
            parse_number(control.step) if control.step else None,
            control.kind,
            tuple(parse_number(setting_text(mark)) for mark in run.marks.get(name, ())),
        )

    def run(self, settings: Mapping[str, object]) -> Run:
        return self._kept(settings).run

    def playback(self, settings: Mapping[str, object], view: str, seconds: float) -> Playback:
        """A view's frames, moved on by this much work."""
        kept = self._kept(settings)
        # It is out of the store while it runs, so that one which fails is never taken for finished.
        playback = kept.playbacks.pop(view, None) or Playback(kept.run.views[view].draw())
        if seconds:
            playback.advance(seconds)
        kept.playbacks[view] = playback
        return playback

    def _kept(self, settings: Mapping[str, object]) -> KeptRun:
        texts = self.completed(settings)
        key = tuple(texts.values())
        self._runs[key] = self._runs.pop(key) if key in self._runs else KeptRun(self._call(texts))
        if len(self._runs) > KEPT_RUNS:
            del self._runs[next(iter(self._runs))]
        return self._runs[key]

    def _call(self, texts: Mapping[str, str]) -> Run:
        model = {"model": self.model} if "model" in self._parameters else {}
        call: Callable[[], Any] = partial(self.lab.function, **model, **self.arguments(texts))
        result = call()
        if inspect.isgenerator(result):  # Nothing has run yet, and it may yield frames for a long time.
            return Run({"result": View(self.lab.title, call)})
        if not isinstance(result, Run):
            blocks = list(result) if isinstance(result, Iterable) else [result]
            return Run({"result": View(self.lab.title, lambda: blocks)})
        if not result.views:
            raise InputError("the lab's run has no views", "Give it at least one `View`.")
        return result
