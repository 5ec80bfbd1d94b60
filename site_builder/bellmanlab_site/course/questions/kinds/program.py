"""A question that is answered with a Python function. It is marked only in the browser's Python."""

import ast
import json
from functools import partial
from typing import Any

from markdown_it.token import Token

from bellmanlab.errors import InputError
from bellmanlab.model.numbers import parse_number
from bellmanlab.programs.exercises import published_value
from bellmanlab.questions.expressions import names_in
from bellmanlab.questions.identity import identify
from bellmanlab.worker.dispatch import perform
from bellmanlab_site.course.anchors import Tokens
from bellmanlab_site.course.context import CompileContext
from bellmanlab_site.course.directives.cells import MAX_SOURCE, read_seconds
from bellmanlab_site.course.normal_form import normalised
from bellmanlab_site.course.questions.source import Source
from bellmanlab_site.course.widgets.questions import Kind, Listing, Marking, Option, Public, Secret, Uses
from bellmanlab_site.markdown.directives import Directive
from bellmanlab_site.markdown.parser import parse_line

SECONDS = 10
STEPS_PER_SECOND = 2_000_000  # A slow phone takes about this many, so the count decides before the clock does.
PYTHON = ("python", "python3", "py", "ipython3")
KIND = Kind(
    "program",
    flag="function",
    options=("cases", "check", "within", "examples", "seconds"),
    children=("starter", "mistake"),
    is_long=True,
    is_program=True,
)


def python_block(tokens: Tokens) -> Token | None:
    """The first block of Python or, failing that, the first that names no language."""
    fences = [(token, (token.info.split() or [""])[0].lower()) for token in tokens if token.type == "fence"]
    named = (token for token, language in fences if language in PYTHON)
    return next(named, None) or next((token for token, language in fences if not language), None)


def listing_in(tokens: Tokens, what: str, line: int) -> Listing:
    if not (block := python_block(tokens)):
        raise InputError(f"{what} has no block of Python", "Put the program in a ```python block inside it.", line=line)
    listing = Listing(block.content.rstrip(), block.map[0] + 2 if block.map else line)
    if len(listing.source) > MAX_SOURCE:
        raise InputError(f"a program may have at most {MAX_SOURCE:,} characters", "Shorten it.", line=line)
    return listing


def parsed(listing: Listing) -> ast.Module:
    try:
        return ast.parse(listing.source)
    except SyntaxError as error:
        line = listing.line + (error.lineno or 1) - 1
        raise InputError(f"SyntaxError: {error.msg}", "Check the Python on this line.", line=line) from None


def definition(reference: Listing, name: str) -> ast.FunctionDef:
    found = [node for node in parsed(reference).body if isinstance(node, ast.FunctionDef) and node.name == name]
    if not found:
        hint = f"The solution's first Python block is the reference. It needs a line `def {name}(...):`."
        raise InputError(f"the reference does not define `{name}`", hint, line=reference.line)
    return found[-1]


def read_starter(source: Source, function: ast.FunctionDef, context: CompileContext) -> Listing:
    starters = [each for each in source.children if each.name == "starter"]
    if len(starters) > 1:
        raise InputError("this exercise has two starters", "Keep one.", line=starters[1].line)
    if not starters:
        return Listing(f"def {function.name}({ast.unparse(function.args)}):\n    ...", source.directive.line)
    [starter] = starters
    context.allow_options(starter, ())
    if starter.argument or len(starter.body) > 1:
        raise InputError("a starter holds one block of Python", "Move the words out of it.", line=starter.line)
    return listing_in(starter.body, "the starter", starter.line)


def read_mistake(mistake: Directive, context: CompileContext) -> Option:
    """Its advice is the rest of its opening line, and any text round its program."""
    context.allow_options(mistake, ())
    listing = listing_in(mistake.body, "this mistake", mistake.line)
    parsed(listing)
    block = python_block(mistake.body)
    words = [token for token in mistake.body if token is not block]
    if not mistake.argument and not words:
        raise InputError("this mistake has no advice", "Write it after `{mistake}`.", line=mistake.line)
    opening = [Token("paragraph_open", "p", 1), *parse_line(mistake.argument, mistake.line)]
    label = [*opening, Token("paragraph_close", "p", -1)] if mistake.argument else []
    return Option(listing.source, context.read_secret(label), context.read_secret(words), listing.line)


def read_expression(directive: Directive, option: str, context: CompileContext) -> str:
    if expression := directive.options.get(option, ""):
        with context.expressions.running(f"`:{option}:`", directive.line_of(option)):
            ast.parse(expression, mode="eval")
    return expression


def read_tolerance(directive: Directive) -> str:
    if parse_number(within := directive.options.get("within") or "0") < 0:
        raise InputError("`:within:` cannot be negative", "Write it like `:within: 0.01`.")
    return within


def in_this_python(request: dict[str, Any], doing: str, line: int, context: CompileContext) -> dict[str, Any]:
    perform_it = partial(perform, {"model": context.lesson.model, **request}, {})
    reply: dict[str, Any] = context.expressions.derived(request, doing, line, perform_it)
    return reply


def checked_cases(shared: dict[str, Any], directive: Directive, option: str, context: CompileContext) -> list[str]:
    """A fault in the expression is better reported from here than from the browser."""
    request = shared | {"operation": "code.cases", "expression": directive.options.get(option, "")}
    cases: list[str] = in_this_python(request, f"`:{option}:`", directive.line_of(option), context)["cases"]
    return cases


def public_request(whole: dict[str, Any], directive: Directive, context: CompileContext) -> dict[str, Any]:
    """For a hand-in: the public examples with their results, and those of the variant's values that students see."""
    examples = read_expression(directive, "examples", context)
    seen = context.expressions.variant.names.keys() & {
        *context.expressions.variant.shown,
        *(names_in(examples) if examples else ()),
    }
    public = {name: whole[name] for name in ("operation", "function", "parameters", "within", "seconds", "steps")}
    public |= {"cases": examples, "mistakes": [], "open_ended": bool(whole["check"])}
    public["modules"] = context.expressions.modules_in(examples)
    public["values"] = {name: published_value(context.expressions.variant.names[name]) for name in sorted(seen)}
    cases = checked_cases(public, directive, "examples", context)
    running = (
        public
        | context.expressions.premise(examples)
        | {"operation": "code.run", "program": whole["reference"], "cases": cases}
    )
    outcomes = in_this_python(running, "the reference", directive.line, context)["outcomes"]
    if failure := next((each["failure"] for each in outcomes if "failure" in each), None):
        cause = f"the reference fails on a public example: {failure['message'] or failure['advice']}"
        raise InputError(cause, "Correct the one or the other.", line=directive.line_of("examples"))
    return public | {"expected": json.dumps({"outcomes": [{"value": each["value"]} for each in outcomes]})}


def read(source: Source, context: CompileContext) -> tuple[Public, Secret]:
    directive, name = source.directive, source.directive.options["function"]
    if source.evidence is not None:
        raise InputError("a prediction cannot ask for a program", "Ask for it in an exercise.")
    if not name.isidentifier():
        hint = "Give its name alone, like `:function: backup`."
        raise InputError(f"`{name}` is not a function's name", hint, line=directive.line_of("function"))
    cases, check = (read_expression(directive, option, context) for option in ("cases", "check"))
    if not cases:
        raise InputError(
            "a code exercise needs `:cases:`", "List tuples of arguments, like `:cases: [(1, 2), (3, 4)]`."
        )
    text, listed = source.text_and_options(context, offered=False)
    if listed:
        hint = "Write each as a `mistake` with a program. To start ordinary text with a bracket, write `&#91;`."
        raise InputError("a code exercise has no list of typical mistakes", hint, line=listed[0].line)
    reference = listing_in(source.solution, "the `solution`, which is the reference,", directive.line)
    function = definition(reference, name)
    starter = read_starter(source, function, context)
    mistakes = [read_mistake(each, context) for each in source.children if each.name == "mistake"]
    seconds = read_seconds(directive, SECONDS)
    whole = {
        "operation": "code.mark",
        "function": name,
        "parameters": [each.arg for each in (*function.args.posonlyargs, *function.args.args)],
        "cases": cases,
        "check": check,
        "within": read_tolerance(directive),
        "reference": reference.source,
        "mistakes": [each.key for each in mistakes],
        "seconds": seconds,
        "steps": round(seconds * STEPS_PER_SECOND),
        **context.expressions.premise(cases, check),
    }
    checked_cases(whole, directive, "cases", context)
    keys = [each for each in (whole["variants"], cases, check, reference.source, *whole["mistakes"]) if each]
    public = Marking()
    if context.lesson.hand_in:  # Only a hand-in has public examples.
        request = public_request(whole, directive, context)
        public = Marking(request, Uses(request["modules"], [starter.source, request["cases"]]))
    return Public(text, starter=starter, marking=public), Secret(
        identify([name, len(whole["parameters"])]),
        marking=Marking(whole, Uses(whole["modules"], [starter.source, *keys])),
        options=mistakes,
        reference=reference,
        sources=keys,
        claim=(name, normalised(cases), normalised(check), whole["within"], seconds, len(mistakes), shape(reference)),
    )


def shape(listing: Listing) -> str:
    """A program without its comments and docstrings, which translations may word in their own way."""
    tree = parsed(listing)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node) is not None:
            del node.body[0]
    return ast.dump(tree)
