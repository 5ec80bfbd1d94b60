"""Read a course folder and check it. Read again, it compiles only the lessons that have changed."""

import re
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from bellmanlab.errors import InputError
from bellmanlab_site.course.agreement import disagreements
from bellmanlab_site.course.catalogues import Catalogue, read_catalogue
from bellmanlab_site.course.code import CourseCode, course_code
from bellmanlab_site.course.compile import compile_lesson, walk
from bellmanlab_site.course.context import CompileContext
from bellmanlab_site.course.course import Course
from bellmanlab_site.course.folder import CourseFolder, nearest
from bellmanlab_site.course.lesson import PROGRESS, STUDIO, Lesson
from bellmanlab_site.course.names import DEFAULT_LANGUAGE, split_name
from bellmanlab_site.course.settings import SETTINGS_FILE, Settings, line_with, read_settings
from bellmanlab_site.runtime.typesetter import Typesetter

MAX_LESSON_FILES = 5000


class CourseReader:
    """The course's modules stay importable while this is open."""

    def __init__(self, root: Path, drafts: bool = False) -> None:
        self.drafts = drafts
        self.folder = CourseFolder(root)
        self._setup: tuple[Settings, CourseCode] | None = None
        self._catalogues: dict[str, Catalogue] = {}
        self._lessons: dict[str, Lesson] = {}
        self._known: dict[str, Any] = {}
        self._imports = ExitStack()

    def __enter__(self) -> Self:
        self._typesetter = Typesetter().__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self._imports.close()
        self._typesetter.__exit__()

    def forget(self, changed: Collection[str]) -> None:
        """Drop what depends on these files, named from the course folder."""
        code_files = {name for files in self._setup[1].modules.values() for name in files} if self._setup else set()
        failed = self._setup and self._setup[1].problems  # perhaps for want of a file that has now come
        if failed or any(
            name == SETTINGS_FILE or name in code_files or name.endswith((".py", ".whl")) or name.startswith("locales/")
            for name in changed
        ):
            self._imports.close()
            self._setup, self._catalogues, self._lessons, self._known = None, {}, {}, {}
        for name, lesson in list(self._lessons.items()):
            if lesson.problems or any(is_within(used, changed) for used in (name, *lesson.files_used)):
                del self._lessons[name]

    def read(self) -> Course:
        """Raise everything that is wrong as one group."""
        files = self._lesson_files()
        problems: list[InputError] = []
        try:
            self._setup = self._setup or self._set_up(read_settings(self.folder))
        except* InputError as group:
            problems += [error for error in group.exceptions if isinstance(error, InputError)]
        settings, code = self._setup or self._set_up(Settings())
        self._lessons = {name: self._lessons.get(name) or self._compile(name, settings, code) for name in files}
        translations: dict[str, dict[str, Lesson]] = {}
        languages = sorted(
            {each.language for each in self._lessons.values()}, key=lambda tag: (tag != DEFAULT_LANGUAGE, tag)
        )
        for lesson in sorted(self._lessons.values(), key=lambda each: languages.index(each.language)):
            if (twin := translations.setdefault(lesson.name, {}).setdefault(lesson.language, lesson)) is not lesson:
                problems.append(
                    InputError(f"this is the same page as {twin.path}", "Keep one.", path=lesson.path, line=1)
                )
        order = [
            name
            for name in dict.fromkeys([*settings.listed, *sorted(translations, key=natural)])
            if name in translations
        ]
        catalogues = {language: self._catalogues.get(language, {}) for language in languages}
        course = Course(settings, code, catalogues, {name: translations[name] for name in order})
        problems += [*code.problems, *self._problems(course)]
        if problems:
            distinct = {str(problem): problem for problem in problems}.values()
            raise ExceptionGroup(
                "the course has problems", sorted(distinct, key=lambda each: (each.path or "", each.line or 0))
            )
        return course

    def _lesson_files(self) -> list[str]:
        place = str(self.folder.root)
        if not self.folder.root.is_dir():
            raise InputError(
                "there is no such folder", "Name a course's folder, or make one with `bellmanlab new`.", path=place
            )
        files = [name for name in self.folder.names("*.[mM][dD]") if not name.upper().startswith("README.")]
        if not 0 < len(files) <= MAX_LESSON_FILES:
            cause = f"a course has from 1 to {MAX_LESSON_FILES} lesson files, and this folder has {len(files)}"
            raise InputError(cause, "A lesson is a file such as `first.md`, directly in the folder.", path=place)
        return files

    def _set_up(self, settings: Settings) -> tuple[Settings, CourseCode]:
        return settings, self._imports.enter_context(course_code(self.folder, settings.wheels))

    def _compile(self, file: str, settings: Settings, code: CourseCode) -> Lesson:
        name, language = split_name(file[:-3], self.folder)
        lesson = Lesson(name, language or DEFAULT_LANGUAGE, self.folder.shown(file))
        context = CompileContext(lesson, code, {}, self._known, walk)
        with context.noting(1):
            if name == PROGRESS or (name == STUDIO and settings.studio):
                raise InputError(f"the site has a page of its own called `{name}`", "Rename the file.")
            if lesson.language not in self._catalogues:
                self._catalogues[lesson.language] = read_catalogue(self.folder, lesson.language)
            context.catalogue = self._catalogues[lesson.language]
            compile_lesson(self.folder.read_text(file), context)
        lesson.typeset = self._typesetter.typeset(lesson.formulas, settings.macros)
        return lesson

    def _problems(self, course: Course) -> Iterator[InputError]:
        for name in course.settings.listed:
            if name not in course.translations:
                line = line_with(self.folder.read_text(SETTINGS_FILE), "lessons")
                hint = nearest(name, course.translations)
                yield InputError(f"there is no lesson `{name}`", hint, path=self.folder.shown(SETTINGS_FILE), line=line)
        for lesson in course.lessons:
            yield from lesson.problems
            yield from bad_formulas(lesson)
        yield from course.resolve_links()
        for versions in course.translations.values():
            first, *others = versions.values()
            for other in others:
                if not first.problems and not other.problems:
                    yield from disagreements(first, other)


def is_within(file: str, changed: Collection[str]) -> bool:
    """A folder that is renamed or removed is reported without its files."""
    return any(path.as_posix() in changed for path in (Path(file), *Path(file).parents[:-1]))


def natural(name: str) -> list[object]:
    """So that lesson 2 comes before lesson 10."""
    return [int(part) if place % 2 else part for place, part in enumerate(re.split(r"(\d+)", name))]


def bad_formulas(lesson: Lesson) -> Iterator[InputError]:
    hint = "Check its spelling and braces. Commands of your own go under [macros] in course.toml."
    for formula, result in lesson.typeset.result().items():
        for line in lesson.formulas[formula] if "error" in result else ():
            excerpt = " ".join(formula.tex.split())[:60]
            yield InputError(f"bad TeX in `{excerpt}`: {result['error']}", hint, path=lesson.path, line=line)
