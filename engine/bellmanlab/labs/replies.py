"""What the engine answers when a page asks about a lab. `web/lab/replies.ts` has the same types."""

from typing import TypedDict

from bellmanlab.labs.display import Rich
from bellmanlab.labs.views.fields import ControlData
from bellmanlab.labs.views.markup import Node


class ControlsReply(TypedDict):
    controls: list[ControlData]


class Tab(TypedDict):
    name: str
    title: Rich
    group: str


class PresetData(TypedDict):
    label: str
    settings: dict[str, str]
    view: str | None


class Menus(TypedDict):
    views: list[Tab]
    presets: list[PresetData]


class Progress(TypedDict):
    """How far a view that draws as it goes has come. `done` is a share, if the view reports one."""

    done: float | None
    finished: bool


class SliderMark(TypedDict):
    text: str
    position: float


class ViewReply(Menus):
    """One view. `shown` names the controls that matter in it, and `marks` and `sliderEnds` are by control."""

    view: str
    blocks: list[Node]
    frames: Progress | None
    shown: list[str]
    marks: dict[str, list[SliderMark]]
    sliderEnds: dict[str, float]


class TapReply(TypedDict, total=False):
    """Either the settings that a tap changes, or the working that it opens."""

    settings: dict[str, str]
    blocks: list[Node]


class FileReply(TypedDict):
    name: str
    text: str
