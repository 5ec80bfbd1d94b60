"""`:::{name} argument` blocks. A fence that does not pair up is an error, so gated text is never left in the open."""

import re
from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from bellmanlab.errors import InputError
from bellmanlab_site.markdown.maths import UNMASK

OPENING = re.compile(r"(:{3,})\s*\{([^{}]*)\}\s*(.*)")
CLOSING = re.compile(r":{3,}")
OPTION = re.compile(r"[:：]([^\s:：]+)[:：](.*)")  # A Chinese keyboard types the wide colon.
MISSPELT_OPTION = re.compile(r"[:：]\s*\w|(?:answer|evidence|premise)\s*[:：]|[a-z][\w.-]*[:：]\s*[-\w./]+$", re.ASCII)
WITH_SECRET_OPTIONS = {"predict", "exercise", "part", "lab"}
CODE_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")


@dataclass
class Directive:
    name: str
    argument: str
    line: int
    options: dict[str, str] = field(default_factory=dict)
    option_lines: dict[str, int] = field(default_factory=dict)
    body: list[Token] = field(default_factory=list)
    content: str = ""  # the body as it was written, if it is not Markdown
    content_line: int = 0

    def line_of(self, option: str) -> int:
        return self.option_lines.get(option, self.line)


def text_of(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].translate(UNMASK).strip()


def find_end(state: StateBlock, directive: Directive, colons: int, end: int) -> tuple[int, int]:
    """The line after the body, and the line at which parsing goes on."""
    fence = ""
    cause, stop = f"`{directive.name}` is never closed", end
    hint = f"End it with a line of {colons} colons."
    for line in range(directive.line, end):
        text = text_of(state, line)
        if fence:
            fence = "" if text.startswith(fence) and not text.strip(fence[0]) else fence
        elif opened := CODE_FENCE.match(text):
            fence = opened[0]
        elif CLOSING.fullmatch(text) and len(text) >= colons:
            return line, line + 1
        elif (inner := OPENING.match(text)) and len(inner[1]) >= colons:
            cause, stop = f"`{directive.name}` is still open when `{inner[2]}` opens on line {line + 1}", line
            hint += " To put one directive inside another, give the outer one more colons."
            break
    state.env["problems"].append(InputError(cause, hint, line=directive.line))
    return stop, stop


def read_options(state: StateBlock, directive: Directive, end: int) -> int:
    """Return the line at which the body starts."""
    line = directive.line
    while line < end and ((option := OPTION.match(text_of(state, line))) or state.isEmpty(line)):
        line += 1
        if option and option[1] in directive.options:
            state.env["problems"].append(InputError(f"`:{option[1]}:` is given twice", "Keep one.", line=line))
        if option:
            directive.options[option[1]], directive.option_lines[option[1]] = option[2].strip(), line
    if line < end and directive.name in WITH_SECRET_OPTIONS and MISSPELT_OPTION.match(text_of(state, line)):
        hint = "Write an option like `:answer: 5`. Start text with a capital."
        state.env["problems"].append(InputError("this option would be printed as text", hint, line=line + 1))
    return line


def directive_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not state.src.startswith(":::", state.bMarks[start] + state.tShift[start]) or state.is_code_block(start):
        return False
    if not (opening := OPENING.match(text_of(state, start))):
        return False
    if silent:
        return True
    directive = Directive(opening[2].strip().removeprefix("prf:"), opening[3], start + 1)
    body_end, resume = find_end(state, directive, len(opening[1]), end)
    body_start = read_options(state, directive, body_end)
    token = state.push("directive_open", "", 1)
    token.meta["directive"], token.map = directive, [start, resume]
    outer_limit, state.lineMax = state.lineMax, body_end
    state.line = body_start
    if directive.name == "code-cell":
        directive.content = state.getLines(body_start, body_end, state.sCount[start], True).translate(UNMASK)
        directive.content_line, state.line = body_start + 1, body_end
    else:
        state.md.block.tokenize(state, body_start, body_end)
    if state.skipEmptyLines(state.line) < body_end:
        hint = "Indent every line of a directive as far as its opening fence."
        state.env["problems"].append(InputError("this line is outside its directive", hint, line=state.line + 1))
    state.lineMax, state.line = outer_limit, resume
    state.push("directive_close", "", -1)
    return True


def fold(state: StateCore) -> None:
    """Move each directive's tokens into it, leaving one `directive` token in their place."""
    levels: list[list[Token]] = [[]]
    for token in state.tokens:
        if token.type == "directive_close":
            levels.pop()
            continue
        levels[-1].append(token)
        if token.type == "directive_open":
            token.type, token.nesting = "directive", 0
            levels.append(token.meta["directive"].body)
    state.tokens[:] = levels[0]


def directives_plugin(parser: MarkdownIt) -> None:
    interrupts = {"alt": ["paragraph", "reference", "blockquote", "list"]}
    parser.block.ruler.before("table", "directive", directive_block, interrupts)  # type: ignore[arg-type]
    parser.core.ruler.push("fold_directives", fold)
