"""A build, from top to bottom."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from bellmanlab.errors import InputError
from bellmanlab_site.course.browser import browser_files
from bellmanlab_site.course.course import Course
from bellmanlab_site.course.folder import nearest
from bellmanlab_site.course.reader import CourseReader
from bellmanlab_site.output.folders import SITE, TEACHER_SITE, keep_apart, keep_sources_out
from bellmanlab_site.output.hosted import hosted_site
from bellmanlab_site.output.manifest import jobs_in
from bellmanlab_site.output.offline import offline_file
from bellmanlab_site.output.publish import publish
from bellmanlab_site.output.scorm import scorm_package

OFFLINE, TEACHER, SCORM = "offline.html", "teacher.html", "scorm.zip"  # how the name of a single file ends


def check_course(root: Path) -> Course:
    """Read a course, drafts included, and run it in the browser's Python. Raises all its problems as one group."""
    with CourseReader(root, drafts=True) as reader:
        course = reader.read()
        browser_files(course)
        return course


def build_site(root: Path, output: Path, teacher: bool = False) -> Course:
    """Write the hosted site and the offline file of the course at `root` into the folder `output`."""
    job = TEACHER_SITE if teacher else SITE
    keep_apart(output, job)  # `publish` would refuse too, but only after the work.
    with CourseReader(root, drafts=teacher) as reader:
        course = reader.read()
        if not teacher:
            keep_sources_out(output, [root, *(Path(lesson.path) for lesson in course.lessons)])
        publish(hosted_site(course, browser_files(course), teacher), output, job)
        refresh_single_files(course, output, (TEACHER,) if teacher else (OFFLINE, SCORM))
        return course


def file_name(lesson: str | None, ending: str) -> str:
    return f"{lesson.replace('/', '-')}-{ending}" if lesson else ending


def write_single_file(whole: Course, output: Path, lesson: str | None, ending: str) -> Course:
    course = replace(whole, translations={lesson: whole.translations[lesson]}) if lesson else whole
    make = scorm_package if ending == SCORM else partial(offline_file, teacher=ending == TEACHER)
    name = file_name(lesson, ending)
    publish({name: partial(make, course, browser_files(course), only=lesson)}, output, name)
    return course


def refresh_single_files(course: Course, output: Path, endings: tuple[str, ...]) -> None:
    """A file left beside the site would go on publishing a lesson that has been withdrawn, or has hidden its keys."""
    possible = {file_name(lesson, ending): (lesson, ending) for lesson in (None, *course.order) for ending in endings}
    for job in jobs_in(output):
        if job in possible:
            write_single_file(course, output, *possible[job])
        elif job.endswith(endings):
            publish({}, output, job)


def build_file(root: Path, output: Path, lesson: str | None, ending: str = OFFLINE) -> tuple[Course, Path]:
    """Write one file: a lesson's offline file or its teacher's edition, or a SCORM package.

    Args:
        root: The course's folder.
        output: The folder to write into.
        lesson: The lesson, which goes in all its languages. `None` is the whole course.
        ending: `OFFLINE`, `TEACHER` or `SCORM`.

    Returns:
        The part of the course that was built, and the file.
    """
    keep_apart(output, name := file_name(lesson, ending))
    with CourseReader(root, drafts=ending == TEACHER) as reader:
        whole = reader.read()
        if lesson and lesson not in whole.order:
            hint = f"{nearest(lesson, whole.order)} A draft is only in the teacher's edition."
            raise InputError(f"there is no lesson `{lesson}`", hint, path=str(root))
        return write_single_file(whole, output, lesson, ending), output / name
