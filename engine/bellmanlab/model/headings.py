"""The headings of a model's five columns, as people write them."""

from collections.abc import Sequence

from bellmanlab.errors import InputError
from bellmanlab.model.layout import FIELDS
from bellmanlab.model.names import folded
from bellmanlab.text import Text

_SPELLINGS = (
    ("state", "currentstate", "状态", "当前状态", "狀態"),
    ("action", "动作", "行动", "動作", "行動"),
    ("nextstate", "下一状态", "下一个状态", "下一狀態", "下一個狀態"),
    ("probability", "prob", "transitionprobability", "概率", "转移概率", "機率"),
    ("reward", "奖励", "即时奖励", "回报", "收益", "獎勵"),
)
_FIELD_OF = {spelling: field for field, spellings in zip(FIELDS, _SPELLINGS, strict=True) for spelling in spellings}


def field_of(heading: object) -> str | None:
    """Which of `FIELDS` a heading means. NumPy writes `#` before a header, and Markdown may make it bold."""
    return _FIELD_OF.get(folded(heading).strip("#*`"))


def header_hint() -> Text:
    return Text("Start the table with this row: @names", names=",".join(FIELDS))


def find_columns(header: Sequence[object], line: int | None = None) -> list[int]:
    """The place of each of `FIELDS` in the header."""
    fields = [field_of(cell) for cell in header]
    for field in FIELDS:
        if field not in fields:
            raise InputError(Text("The column “@name” is missing.", name=field), header_hint(), line=line)
        if fields.count(field) > 1:
            raise InputError(Text("The column “@name” appears twice.", name=field), header_hint(), line=line)
    return [fields.index(field) for field in FIELDS]
