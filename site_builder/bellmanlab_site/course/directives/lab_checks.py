"""Running a lab at build time: every view at every premise and preset, before a reader can meet it."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from bellmanlab.errors import InputError
from bellmanlab.labs import FieldError
from bellmanlab.labs.bound import BoundLab
from bellmanlab.labs.coverage import covering_requests
from bellmanlab.labs.operations import LabRequest
from bellmanlab.labs.views.markup import Node
from bellmanlab.labs.views.simple import button_settings
from bellmanlab.worker.dispatch import perform
from bellmanlab_site.course.context import CompileContext
from bellmanlab_site.course.directives.inline import register_formulas
from bellmanlab_site.course.folder import nearest
from bellmanlab_site.course.widgets.labs import Explore, LabUse
from bellmanlab_site.markdown.directives import Directive


def bound(request: Mapping[str, Any]) -> BoundLab:
    return LabRequest.read(request, {}).bound_lab


def check_settings(lab: Mapping[str, Any], view: str | None, context: CompileContext, place: Directive) -> str:
    """Run a lab with these settings, and return the view that it opens on."""
    bound_lab = bound(lab)
    try:
        bound_lab.arguments(lab["settings"])
    except ExceptionGroup as group:
        error = next(each for each in group.exceptions if isinstance(each, FieldError))
        cause = f"the setting `{error.field}`: {error.cause}"
        raise InputError(cause, error.hint or "Correct its value.", line=place.line_of(error.field)) from None
    with context.running(f"the lab `{lab['lab']}`", place.line):
        run = bound_lab.run(lab["settings"])
    if view and view not in run.views:
        raise InputError(f"the lab has no view `{view}`", nearest(view, run.views), line=place.line_of("view"))
    return view or run.first_view


def run_throughout(use: LabUse, premises: Iterable[Mapping[str, str]], context: CompileContext) -> None:
    only_view = use.spec["view"] if isinstance(use, Explore) else None

    def run_all() -> tuple[list[dict[str, Any]], list[object]]:
        requests, own_replies = [], list[object]()
        with context.running(f"the lab `{use.spec['lab']}`", use.anchor.line):
            for request in covering_requests(use.request, premises, only_view):
                requests.append(request)
                json.dumps(reply := perform(request, context.catalogue), allow_nan=False)
                own_replies += [reply] if use.spec["module"] else []
                check_buttons(reply.get("blocks", []), bound(request))
        return requests, own_replies

    language = use.spec["module"] and context.lesson.language  # An author's translations may hold bad TeX.
    key = ["coverage", use.spec["lab"], only_view, use.request["settings"], premises, language]
    use.requests, replies = context.once(key, run_all)
    if use.spec["module"]:
        register_formulas([use.spec["controls"], replies], context, use.anchor.line)
        check_presets(use, context)


def check_buttons(blocks: Iterable[Node], bound_lab: BoundLab) -> None:
    for settings in button_settings(blocks):
        bound_lab.check_names(settings, "a `Button`")


def check_presets(use: LabUse, context: CompileContext) -> None:
    """A misspelt name would make a button that does nothing."""
    bound_lab = bound(use.request)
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


def check_premises(context: CompileContext) -> None:
    """Give each premise to the first lab or figure that waits for it and has its settings, and run them all."""
    lesson = context.lesson
    loaded: dict[str, list[dict[str, str]]] = {use.anchor.id: [] for use in lesson.labs}
    all_were_read = len(lesson.labs) == context.counts["lab directive"] + context.counts["explore directive"]
    for prediction in lesson.predictions:
        question = prediction.question
        if question.premise is None:
            continue
        settings = dict(question.premise)
        view, place = settings.pop("view", None), Directive("premise", "", question.line, settings)
        waiting = [use for use in lesson.labs if prediction.anchor.id in use.reveal.after]
        suited = [use for use in waiting if settings.keys() <= bound(use.request).setting_names]
        if suited:
            use = suited[0]
            use.premises.append(prediction.anchor.id)
            with context.noting(question.line):
                request = use.request | {"settings": use.request["settings"] | settings}
                check_settings(request, None if isinstance(use, Explore) else view, context, place)
                loaded[use.anchor.id].append(settings)
        elif waiting:
            context.allow_options(place, bound(waiting[0].request).setting_names)
        elif all_were_read:  # Otherwise the lab that could not be read may be the one that waits.
            context.report(
                question.line, "no lab waits for this prediction", "Add one below it, or remove `:premise:`."
            )
    for use in lesson.labs:
        with context.noting(use.anchor.line):
            run_throughout(use, loaded[use.anchor.id], context)
