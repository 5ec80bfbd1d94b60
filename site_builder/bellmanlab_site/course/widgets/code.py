"""Live cells."""

from dataclasses import dataclass

from bellmanlab.errors import InputError
from bellmanlab_site.course.needs import BrowserNeeds, CodeNeeds, Rehearsal, Reply, Uses

LIBRARY_HINT = "A live cell can use the standard library, NumPy, bellmanlab and the live cells above it."


@dataclass(frozen=True)
class LiveCell:
    source: str
    page: str  # its lesson and language; the cells of a page share their names
    number: int
    line: int  # of the source's first line
    id: str  # under which the reader's edits are kept
    label: str
    seconds: float
    unseen: bool  # it only prepares names for the cells below
    may_fail: bool

    def browser_needs(self) -> BrowserNeeds:
        request = {"operation": "code.cell", "page": self.page, "number": self.number, "seconds": self.seconds}
        code = CodeNeeds(Uses(sources=[self.source]))
        return BrowserNeeds([Rehearsal(request | {"source": self.source}, self.line, self.check_reply, code)])

    def check_reply(self, reply: Reply) -> None:
        if (failure := reply.get("failure")) and not self.may_fail:
            line = self.line + (failure["line"] or 1) - 1 if reply["cell"] == self.number else self.line
            hint = LIBRARY_HINT if failure["kind"] in ("ModuleNotFoundError", "NameError") else failure["advice"]
            cause = f"this cell fails in the browser: {failure['message'] or failure['advice']}"
            raise InputError(cause, f"{hint} If it is meant to fail, tag it `raises-exception`.".strip(), line=line)
