"""From a class's records to the report's folder."""

import codecs
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from bellmanlab.errors import InputError
from bellmanlab.labs.display import Display
from bellmanlab.labs.downloads import spreadsheet_csv
from bellmanlab_site.course.course import Course
from bellmanlab_site.course.folder import nearest
from bellmanlab_site.course.questions.format_1 import earlier_wordings
from bellmanlab_site.course.reader import read_course, read_layout
from bellmanlab_site.course.workspace import Workspace
from bellmanlab_site.output.folders import REPORT, keep_apart
from bellmanlab_site.output.offline import inline_style
from bellmanlab_site.output.publish import publish
from bellmanlab_site.output.resources import attachments
from bellmanlab_site.output.target import Target
from bellmanlab_site.output.templates import TEMPLATES
from bellmanlab_site.output.writer import Writer
from bellmanlab_site.report.by_hand import read_points, to_read_rows
from bellmanlab_site.report.class_list import read_class_list
from bellmanlab_site.report.feedback import FeedbackPages, collected_hand_ins
from bellmanlab_site.report.format_1 import upgraded_hand_in
from bellmanlab_site.report.marking import Script, mark_class
from bellmanlab_site.report.matching import items_of
from bellmanlab_site.report.notices import Notice, about_files, notices_of
from bellmanlab_site.report.records import HandIn, Skipped, read_records
from bellmanlab_site.report.sheets import file_stems, sheets
from bellmanlab_site.report.students import students_of
from bellmanlab_site.report.tally import Tally, tallies_of
from bellmanlab_site.runtime.web import npm_notice
from bellmanlab_site.verify.course import draw_labs_in_questions

MAX_LINES_TOLD = 20


def check_choices(course: Course, language: str, lessons: Sequence[str]) -> None:
    place = str(course.folder.root)
    if language not in course.languages:
        raise InputError(f"the course has no language `{language}`", nearest(language, course.languages), path=place)
    for name in lessons:
        if name not in course.translations:
            raise InputError(f"there is no lesson `{name}`", nearest(name, course.translations), path=place)


def check_encoding(encoding: str) -> None:
    try:
        codecs.decode(b"", encoding) + ""  # a TypeError for a codec that gives bytes, such as hex
    except (LookupError, TypeError):
        raise InputError(f"`{encoding}` is not an encoding", "Name one like gbk, big5 or cp1252.") from None


def class_page(course: Course, language: str, tallies: list[Tally], notices: list[Notice], students: int) -> str:
    target = Target("offline", embedded=attachments(course) | course.private_attachments)
    return TEMPLATES.get_template("report.html").render(
        course=course,
        language=language,
        display=Display(course.catalogues[language]),
        writer=partial(Writer, course, language, target),
        style=inline_style(course),
        notice=npm_notice("katex"),
        students=students,
        notices=notices,
        tallies=tallies,
    )


def told(
    notices: Sequence[Notice], skipped: Sequence[Skipped], scripts: Sequence[Script], solved_in: set[str]
) -> Iterator[str]:
    yield from map(str, skipped)
    for heading, lines in notices:
        yield f"{heading}:"
        yield from (f"  {Display().plain(line)}" for line in lines[:MAX_LINES_TOLD])
        if len(lines) > MAX_LINES_TOLD:
            yield f"  and {len(lines) - MAX_LINES_TOLD} more, which report.html names"
    sources = [source for script in scripts for source in script.student.sources]
    if any("\\x" in source for source in sources):
        yield "Some files' names are not UTF-8. To read them, name their encoding, such as --encoding gbk."
    withheld = {item.lesson.name for script in scripts for item in script.counted if item.lesson.hand_in} - solved_in
    if solved_in:
        yield f"The feedback pages hold the solutions of: {', '.join(sorted(solved_in))}."
    if withheld:
        yield f"They leave out what few have handed in, unless --lesson names it: {', '.join(sorted(withheld))}."
    repeats = len(sources) - len(scripts)
    yield f"Students: {len(scripts)}. Repeated hand-ins counted once: {repeats}. Files skipped: {len(skipped)}."


def write_report(
    paths: list[Path],
    root: Path,
    output: Path,
    language: str | None = None,
    encoding: str = "utf-8",
    *,
    lessons: Sequence[str] = (),
    class_list: Path | None = None,
    due: datetime | None = None,
    points: Path | None = None,
) -> str:
    """Mark a class's records, and write the report.

    Args:
        paths: Records, or folders or zips of them.
        root: The course's folder.
        output: The folder to write into.
        language: The report's language, by default the course's first.
        encoding: That of file names and of the teacher's tables, where they are not UTF-8.
        lessons: The lessons to mark, by default all.
        class_list: A table of the class's student numbers.
        due: Answers given after this are left out.
        points: A copy of `to-read.csv` in which the teacher has given points for free text.

    Returns:
        What to tell the teacher.
    """
    keep_apart(output, REPORT)
    with Workspace(root) as workspace:
        problems: list[InputError] = []  # Reading the course raises these.
        settings = read_layout(workspace.folder, problems).settings
        check_encoding(encoding)
        found = list(read_records(paths, settings.id, encoding)) if not problems else []
        answered = {entry.page for each in found if isinstance(each, HandIn) for entry in each.record.entries}
        (course := read_course(workspace, only=lessons or answered)).raise_problems()
        if not lessons and (renamed := {each.name for each in course.lessons if answered.intersection(each.was)}):
            (course := read_course(workspace, only=answered | renamed)).raise_problems()
        draw_labs_in_questions(workspace, course)
    check_choices(course, language := language or course.languages[0], lessons)
    listed = read_class_list(class_list, encoding) if class_list else None
    skipped = [each for each in found if isinstance(each, Skipped)]
    wordings = earlier_wordings(course.lessons)
    students = students_of((upgraded_hand_in(each, wordings) for each in found if isinstance(each, HandIn)), listed)
    if not students:
        cause = "\n".join(["there is no record of this course here", *map(str, skipped)])
        raise InputError(cause, "Name the course's folder with --course.", path=str(paths[0]))
    names = [name for name in course.translations if name in lessons or not lessons]
    items = items_of(course, language, names)
    scripts = mark_class(course, students, items, course.translations.keys() - set(names), due)
    if points:
        read_points(points, scripts, encoding)
    tallies, notices = tallies_of(items.values(), scripts), notices_of(scripts, listed)
    texts = dict(sheets(scripts, list(items.values()), listed, Display(course.catalogues[language])))
    texts["report.html"] = class_page(course, language, tallies, [*notices, *about_files(skipped)], len(scripts))
    if any(tally.to_read for tally in tallies):
        texts["to-read.csv"] = spreadsheet_csv(to_read_rows(tallies), Display())
    files: dict[str, Callable[[], bytes]] = {name: text.encode for name, text in texts.items()}
    named = {name for name in lessons if course.nearest_version(name, language).hand_in}
    target = Target("unscripted", embedded=attachments(course) | course.private_attachments)
    feedback = FeedbackPages(course, language, target, list(items.values()), named or collected_hand_ins(scripts))
    for script, stem in zip(scripts, file_stems(scripts), strict=True):
        files[f"feedback/{stem}.html"] = partial(feedback.page, script)
    publish(files, output, REPORT)
    last = f"Open {output / 'report.html'}. The marks are in {output / 'marks.csv'}."
    return "\n".join([*told(notices, skipped, scripts, feedback.hand_ins), last])
