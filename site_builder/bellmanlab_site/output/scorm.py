"""A SCORM 1.2 package: the offline file as the one tracked unit, since a platform grades by the best of several."""

import io
import zipfile

from bellmanlab_site.course.course import Course
from bellmanlab_site.output.offline import offline_file
from bellmanlab_site.output.templates import TEMPLATES
from bellmanlab_site.runtime.cache import Files, digest

LONGEST_TITLE = 200  # by the schema


def scorm_package(course: Course, course_files: Files, only: str | None = None) -> bytes:
    """The zip for a course or, with `only`, for that lesson. `course_files` is what `browser_files` gives."""
    language = course.languages[0]
    title = course.nearest_version(only, language).title if only else course.title(language)
    manifest = TEMPLATES.get_template("imsmanifest.xml").render(
        identifier=f"bellmanlab-{digest(course.settings.id, only or '')}", title=title[:LONGEST_TITLE]
    )
    files = {
        "imsmanifest.xml": manifest.encode(),
        "index.html": offline_file(course, course_files, only=only, scorm=True),
    }
    with zipfile.ZipFile(package := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)  # undated, so that builds repeat
    return package.getvalue()
