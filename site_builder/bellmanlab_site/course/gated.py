"""Labs and reveals: what waits for predictions. Every lab is run in every view before a reader can meet it."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from bellmanlab.errors import InputError
from bellmanlab.labs import FieldError, builtin
from bellmanlab.labs.coverage import covering_requests
from bellmanlab.labs.display import authored
from bellmanlab.worker.dispatch import perform
from bellmanlab_site.course.context import CompileContext
from bellmanlab_site.course.folder import nearest
from bellmanlab_site.course.inline import register_formulas, written
from bellmanlab_site.course.widgets.labs import Explore, LabUse, Reveal
from bellmanlab_site.markdown.directives import Directive

ADDRESS_NAMES = {"view", "numbers", "after"}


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


def read_lab(directive: Directive, context: CompileContext) -> LabUse:
    """A whole lab, or with `explore` one view of it."""
    is_figure = directive.name == "explore"
    own_options = {"after", "view", "controls", "label"} if is_figure else {"after", "view"}
    name, known = directive.argument, {*builtin.NAMES, *context.code.labs} - {"studio"}
    reveal = gate(directive, "", context)
    if name not in known:
        raise InputError(f"there is no lab `{name}`", nearest(name, known))
    settings = {key: value for key, value in directive.options.items() if key not in own_options}
    request = context.request(lab=name, module=context.code.labs.get(name), settings=settings)
    with context.running(f"the lab `{name}`", directive.line):
        bound_lab = request.bound_lab
        if clash := bound_lab.setting_names & ADDRESS_NAMES:
            raise InputError(f"a parameter cannot be called `{clash.pop()}`", "Rename it.")
    context.allow_options(directive, {*bound_lab.setting_names, *own_options})
    position = len(context.lesson.each(LabUse)) - len(context.lesson.each(Explore))
    spec = {
        "lab": name,
        "module": context.code.labs.get(name),
        "controls": bound_lab.describe(context.display, settings),
        "view": check_settings(request.fields, directive.options.get("view"), context, directive),
        "prefix": f"lab{position + 1}." if position else "",
    }
    anchor = context.anchor(directive.options.get("label", "") if is_figure else "", directive.name, directive.line)
    title = written(authored(bound_lab.lab.title), context, directive.line)
    use = (Explore if is_figure else LabUse)(anchor, dict(request.fields), title, spec, reveal)
    context.lesson.labs.append(use)
    return use


def check_settings(lab: Mapping[str, Any], view: str | None, context: CompileContext, place: Directive) -> str:
    """Run a lab with these settings, and return the view that it opens on."""
    bound_lab = context.request(**lab).bound_lab
    try:
        bound_lab.arguments(lab["settings"])
    except ExceptionGroup as group:
        error = next(each for each in group.exceptions if isinstance(each, FieldError))
        cause = f"the setting `{error.field}`: {error.cause}"
        raise InputError(cause, error.hint or "Correct its value.", line=place.line_of(error.field)) from None
    with context.running(f"the lab `{lab['lab']}`", place.line):
        views = context.once(["views", lab["lab"], lab["settings"]], lambda: list(bound_lab.run(lab["settings"]).views))
    if view and view not in views:
        raise InputError(f"the lab has no view `{view}`", nearest(view, views), line=place.line_of("view"))
    return str(view or views[0])


def run_throughout(use: LabUse, premises: Iterable[Mapping[str, str]], context: CompileContext) -> None:
    def run_all() -> tuple[list[dict[str, Any]], list[object]]:
        requests, own_replies = [], list[object]()
        with context.running(f"the lab `{use.spec['lab']}`", use.anchor.line):
            own_view = use.spec["view"] if isinstance(use, Explore) else None
            for request in covering_requests(use.request, premises, own_view):
                requests.append(request)
                json.dumps(reply := perform(request, context.catalogue), allow_nan=False)
                own_replies += [reply] if use.spec["module"] else []
        return requests, own_replies

    language = use.spec["module"] and context.lesson.language  # An author's translations may hold bad TeX.
    key = ["survey", type(use).__name__, use.spec["view"], use.spec["lab"], use.request["settings"], premises, language]
    use.requests, replies = context.once(key, run_all)
    if use.spec["module"]:
        register_formulas([use.spec["controls"], replies], context, use.anchor.line)
        check_presets(use, context)


def check_presets(use: LabUse, context: CompileContext) -> None:
    """A misspelt name would make a button that does nothing."""
    bound_lab = context.request(**use.request).bound_lab
    for preset in bound_lab.presets():
        label = context.display.plain(preset.label)
        if unknown := preset.settings.keys() - bound_lab.setting_names:
            name = min(unknown)
            raise InputError(
                f"the preset `{label}` sets `{name}`, which is no control", nearest(name, bound_lab.setting_names)
            )
        if preset.view:
            settings = bound_lab.expanded(use.request["settings"]) | bound_lab.expanded(preset.settings)
            check_settings(
                use.request | {"settings": settings}, preset.view, context, Directive("lab", "", use.anchor.line)
            )


def check_gates(context: CompileContext) -> None:
    """Once the whole lesson is read: what is waited for exists, and each premise suits its lab."""
    lesson = context.lesson
    asked = [anchor.id for anchor in lesson.anchors.values() if anchor.kind == "predict"]
    for after, line in lesson.gates:
        for name in sorted(set(after) - set(asked)):
            context.report(line, f"there is no prediction `{name}`", nearest(name, asked))
    premises = {each.anchor.id: each.question for each in lesson.predictions if each.question.premise is not None}
    for use in lesson.labs:
        loaded = []
        for question in [premises.pop(name) for name in use.reveal.after if name in premises]:
            settings = dict(question.premise or {})
            view, place = settings.pop("view", None), Directive("premise", "", question.line, settings)
            context.allow_options(place, context.request(**use.request).bound_lab.setting_names)
            with context.noting(question.line):
                check_settings(use.request | {"settings": use.request["settings"] | settings}, view, context, place)
                loaded.append(settings)
        with context.noting(use.anchor.line):
            run_throughout(use, loaded, context)
    if len(lesson.labs) < context.counts["lab directive"] + context.counts["explore directive"]:
        return  # The lab that could not be read may be the one that waits.
    for question in premises.values():
        context.report(question.line, "no lab waits for this prediction", "Add one below it, or remove `:premise:`.")


DIRECTIVES = {"lab": read_lab, "explore": read_lab, "reveal": read_reveal}
