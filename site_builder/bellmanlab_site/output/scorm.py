"""A SCORM 1.2 package: the offline file as the one tracked unit, since a platform grades by the best of several."""

import io
import zipfile

from bellmanlab.errors import TooLargeError
from bellmanlab_site.course.course import Course
from bellmanlab_site.digest import digest
from bellmanlab_site.output.offline import offline_file
from bellmanlab_site.output.target import Target
from bellmanlab_site.output.templates import TEMPLATES, compact_json
from bellmanlab_site.output.writer import Writer
from bellmanlab_site.runtime.cache import Files

LONGEST_TITLE = 200  # by the schema
MAX_QUESTIONS = 280  # whose verdicts fit in the 4,096 characters that a platform keeps


def tracked_questions(course: Course) -> bytes:
    """Each question with its kind of entry and all its variants, as `web/record/scorm.ts` takes them."""
    listed = []
    for lesson in (course.nearest_version(name, course.languages[0]) for name in course.translations):
        writer = Writer(course, lesson.language, Target("offline"), lesson)
        for question in (each.question for each in lesson.predictions):
            listed.append(("prediction", writer.identity(question, lesson, [writer.version(question)])))
        for exercise in lesson.exercises:
            parameters = exercise.recorded_parameters()
            for parts in zip(*(variant.parts for variant in exercise.variants), strict=True):
                versions = [writer.version(part, variant=own) for part, own in zip(parts, parameters, strict=True)]
                listed.append(("attempt", writer.identity(parts[0], lesson, versions)))
    if len(listed) > MAX_QUESTIONS:
        cause = f"a SCORM package can track {MAX_QUESTIONS} questions, and this has {len(listed)}"
        raise TooLargeError(cause, "Make one for each lesson, with --lesson.", path=str(course.folder.root))
    return compact_json(listed).encode()


def scorm_package(course: Course, course_files: Files, only: str | None = None) -> bytes:
    """The zip for a course or, with `only`, for that lesson. `course_files` is what `verify` gives."""
    language = course.languages[0]
    title = course.nearest_version(only, language).title if only else course.title(language)
    manifest = TEMPLATES.get_template("imsmanifest.xml").render(
        identifier=f"bellmanlab-{digest(course.settings.id, only or '')}", title=title[:LONGEST_TITLE]
    )
    files = {
        "imsmanifest.xml": manifest.encode(),
        "index.html": offline_file(course, course_files, only=only, tracked=tracked_questions(course)),
    }
    with zipfile.ZipFile(package := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)  # undated, so that builds repeat
    return package.getvalue()
