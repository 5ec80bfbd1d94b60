"""Labs, figures and reveals: what waits for predictions."""

from collections.abc import Collection
from typing import Any

from bellmanlab.errors import InputError
from bellmanlab.labs import builtin
from bellmanlab.labs.display import authored
from bellmanlab.labs.operations import LabRequest, menus
from bellmanlab.worker.dispatch import perform
from bellmanlab_site.course.context import CompileContext
from bellmanlab_site.course.directives.inline import register_formulas, written
from bellmanlab_site.course.directives.lab_checks import bound, check_premises, check_settings
from bellmanlab_site.course.folder import nearest
from bellmanlab_site.course.widgets.labs import Explore, LabUse, Reveal
from bellmanlab_site.markdown.directives import Directive

ADDRESS_NAMES = {"view", "numbers", "after"}
LAB_OPTIONS = {"after", "view"}
FIGURE_OPTIONS = {*LAB_OPTIONS, "controls", "label"}


def awaited(directive: Directive, context: CompileContext) -> list[str]:
    """The predictions that `:after:` names, or else all those above."""
    above = [anchor.id for anchor in context.lesson.anchors.values() if anchor.kind == "predict"]
    after = directive.options["after"].replace(",", " ").split() if "after" in directive.options else above
    context.lesson.gates.append((after, directive.line_of("after")))
    return after


def gate(directive: Directive, title: str, context: CompileContext) -> Reveal:
    after, heading = awaited(directive, context), context.phrase(title, directive.line)
    return Reveal(heading, context.read(directive.body, gated=True), after)


def read_reveal(directive: Directive, context: CompileContext) -> Reveal:
    context.allow_options(directive, ["after"])
    return gate(directive, directive.argument, context)


def read_use(
    directive: Directive, own_options: Collection[str], context: CompileContext
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The request that names a lab with its starting settings, and what the page needs to know of it."""
    name, known = directive.argument, {*builtin.NAMES, *context.code.labs} - {"studio"}
    if name not in known:
        raise InputError(f"there is no lab `{name}`", nearest(name, known))
    settings = {key: value for key, value in directive.options.items() if key not in own_options}
    lab = {"lab": name, "module": context.code.labs.get(name)}
    request = {"model": context.lesson.model, "language": context.lesson.language, **lab, "settings": settings}
    with context.running(f"the lab `{name}`", directive.line):
        bound_lab = bound(request)
        if clash := bound_lab.setting_names & ADDRESS_NAMES:
            raise InputError(f"a parameter cannot be called `{clash.pop()}`", "Rename it.")
    context.allow_options(directive, {*bound_lab.setting_names, *own_options})
    view = check_settings(request, directive.options.get("view"), context, directive)
    with context.running(f"the lab `{name}`", directive.line):
        shown = bound_lab.fields_shown(view, bound_lab.run(settings).views[view])
    return request, {**lab, "controls": bound_lab.describe(context.display, settings), "view": view, "shown": shown}


def read_lab(directive: Directive, context: CompileContext) -> LabUse:
    reveal = gate(directive, "", context)
    request, spec = read_use(directive, LAB_OPTIONS, context)
    anchor = context.anchor("", "lab", directive.line)
    spec["prefix"] = f"lab{context.counts['lab']}." if context.counts["lab"] > 1 else ""
    title = written(authored(bound(request).lab.title), context, directive.line)
    with context.running(f"the lab `{spec['lab']}`", directive.line):
        use = LabUse(anchor, request, title, spec, reveal, menus=menus(LabRequest.read(request, context.catalogue)))
    context.lesson.labs.append(use)
    return use


def read_explore(directive: Directive, context: CompileContext) -> Explore:
    after = awaited(directive, context)
    caption = Reveal([], context.read(directive.body, gated=bool(after)), after)
    request, spec = read_use(directive, FIGURE_OPTIONS, context)
    bound_lab = bound(request)
    named = directive.options.get("controls", "").replace(",", " ").split()
    for name in sorted(set(named) - bound_lab.setting_names):
        hint = nearest(name, bound_lab.setting_names)
        context.report(directive.line_of("controls"), f"the lab has no control `{name}`", hint)
    spec["shown"] = list(dict.fromkeys(field for name in named for field in bound_lab.expanded({name: ""})))
    described = {control["name"]: control for control in spec["controls"]}
    spec["controls"] = [described.pop(name) for name in spec["shown"]]
    spec["controls"] += [each | {"row": None} for each in described.values()]
    with context.running(f"the lab `{spec['lab']}`", directive.line):
        reply = perform(request | {"operation": "lab.view", "view": spec["view"]}, context.catalogue)
    register_formulas([reply["blocks"], spec["controls"]], context, directive.line)
    anchor = context.anchor(directive.options.get("label", ""), "explore", directive.line)
    use = Explore(anchor, request, [], spec, caption, still=reply["blocks"], has_frames=bool(reply["frames"]))
    context.lesson.labs.append(use)
    return use


def check_gates(context: CompileContext) -> None:
    """Once the whole lesson is read: what is waited for exists, and each premise suits its lab."""
    lesson = context.lesson
    asked = [anchor.id for anchor in lesson.anchors.values() if anchor.kind == "predict"]
    for after, line in lesson.gates:
        for name in sorted(set(after) - set(asked)):
            context.report(line, f"there is no prediction `{name}`", nearest(name, asked))
    check_premises(context)


DIRECTIVES = {"lab": read_lab, "explore": read_explore, "reveal": read_reveal}
