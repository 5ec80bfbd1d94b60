"""Read a course folder and check it. Read again, it compiles only the lessons that have changed."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from bellmanlab.errors import InputError
from bellmanlab_site.course.agreement import disagreements
from bellmanlab_site.course.book.layout import Layout, lay_out, name_of
from bellmanlab_site.course.book.names import PROGRESS, STUDIO, natural, split_name
from bellmanlab_site.course.catalogues import Catalogue, read_catalogue
from bellmanlab_site.course.code import CourseCode, course_code
from bellmanlab_site.course.compile import compile_lesson
from bellmanlab_site.course.context import CompileContext
from bellmanlab_site.course.course import Course
from bellmanlab_site.course.folder import CourseFolder, nearest
from bellmanlab_site.course.lesson import Lesson
from bellmanlab_site.course.notes import unlisted_notes
from bellmanlab_site.course.references import resolve_links
from bellmanlab_site.course.settings import SETTINGS_FILE, Settings, line_with, read_settings
from bellmanlab_site.course.walk import walk
from bellmanlab_site.runtime.typesetter import Typesetter

MAX_LESSON_FILES = 5000


class CourseReader:
    """The course's modules stay importable while this is open. Drafts are left out, unless `drafts` is set."""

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
            name in (SETTINGS_FILE, "myst.yml", "_config.yml", *code_files)
            or name.endswith((".py", ".whl", ".bib"))
            or name.startswith("locales/")
            for name in changed
        ):
            self._imports.close()
            self._setup, self._catalogues, self._lessons, self._known = None, {}, {}, {}
        for name, lesson in list(self._lessons.items()):
            if lesson.problems or any(is_within(used, changed) for used in (name, *lesson.files_used)):
                del self._lessons[name]

    def read(self) -> Course:
        """Raise everything that is wrong as one group."""
        if not self.folder.root.is_dir():
            hint = "Name a course's folder, or make one with `bellmanlab new`."
            raise InputError("there is no such folder", hint, path=str(self.folder.root))
        problems: list[InputError] = []
        try:
            self._setup = self._setup or self._set_up(read_settings(self.folder))
        except* InputError as group:
            problems += [error for error in group.exceptions if isinstance(error, InputError)]
        own_settings, code = self._setup or self._set_up(Settings())
        layout = lay_out(self.folder, own_settings, problems)
        if not 0 < len(layout.files) <= MAX_LESSON_FILES and not problems:
            cause = f"a course has from 1 to {MAX_LESSON_FILES} lesson files, and this folder has {len(layout.files)}"
            raise InputError(
                cause, "A lesson is a file such as `first.md` or `first.ipynb`.", path=str(self.folder.root)
            )
        self._lessons = {name: self._lessons.get(name) or self._compile(name, layout, code) for name in layout.files}
        course = self._assemble(layout, code, problems)
        problems += [*code.problems, *self._problems(course)]
        if problems:
            by_path = {lesson.path: lesson for lesson in self._lessons.values()}
            placed = (by_path[each.path].located(each) if each.path in by_path else each for each in problems)
            distinct = {str(problem): problem for problem in placed}.values()
            raise ExceptionGroup(
                "the course has problems", sorted(distinct, key=lambda each: (each.path or "", each.line or 0))
            )
        return course

    def _assemble(self, layout: Layout, code: CourseCode, problems: list[InputError]) -> Course:
        settings, listed = layout.settings, set(layout.settings.listed)
        included = {
            each.file
            for lesson in self._lessons.values()
            for each in lesson.inclusions
            if each.is_whole and each.file != lesson.file
        }
        pages = [each for each in self._lessons.values() if each.file not in included or each.name in listed]
        lessons = [each for each in pages if self.drafts or not each.draft]
        languages = sorted({each.language for each in lessons}, key=lambda tag: (tag != settings.language, tag))
        translations: dict[str, dict[str, Lesson]] = {}
        for lesson in sorted(lessons, key=lambda each: languages.index(each.language)):
            if (twin := translations.setdefault(lesson.name, {}).setdefault(lesson.language, lesson)) is not lesson:
                cause = f"this is the same page as {twin.path}"
                problems.append(InputError(cause, "Keep one.", path=lesson.path, line=1))
        order = dict.fromkeys([*settings.listed, *sorted(translations, key=natural)])
        unpublished = {each.name for each in pages if each.draft}
        unpublished |= {name_of(file, self.folder) for file in layout.unlisted}
        return Course(
            settings,
            code,
            {language: self._catalogues.get(language, {}) for language in languages or [settings.language]},
            {name: translations[name] for name in order if name in translations},
            frozenset(unpublished),
            layout.in_folders,
            unlisted_notes([file for file in layout.unlisted if file not in included], self.folder),
        )

    def _set_up(self, settings: Settings) -> tuple[Settings, CourseCode]:
        return settings, self._imports.enter_context(course_code(self.folder, settings.wheels))

    def _compile(self, file: str, layout: Layout, code: CourseCode) -> Lesson:
        settings, (name, language) = layout.settings, split_name(file.rpartition(".")[0], self.folder)
        name = layout.in_folders.get(name, name)
        lesson = Lesson(name, language or settings.language, self.folder.shown(file), file)
        context = CompileContext(lesson, code, {}, self._known, walk, settings, layout.files, self.drafts)
        with context.noting(1):
            if name == PROGRESS or (name == STUDIO and settings.studio):
                raise InputError(f"the site has a page of its own called `{name}`", "Rename the file.")
            if lesson.language not in self._catalogues:
                self._catalogues[lesson.language] = read_catalogue(self.folder, lesson.language)
            context.catalogue = self._catalogues[lesson.language]
            compile_lesson(context)
        lesson.typeset = self._typesetter.typeset(lesson.formulas, settings.macros)
        return lesson

    def _problems(self, course: Course) -> Iterator[InputError]:
        for name in course.settings.listed:
            if name not in course.translations and name not in course.unpublished:
                line = line_with(self.folder.read_text(SETTINGS_FILE), name, anywhere=True)
                hint = nearest(name, course.translations)
                yield InputError(f"there is no lesson `{name}`", hint, path=self.folder.shown(SETTINGS_FILE), line=line)
        for lesson in course.lessons:
            yield from lesson.problems
            yield from bad_formulas(lesson)
        yield from resolve_links(course)
        for versions in course.translations.values():
            first, *others = versions.values()
            for other in others:
                if not first.problems and not other.problems:
                    yield from disagreements(first, other)


def is_within(file: str, changed: Collection[str]) -> bool:
    """A folder that is renamed or removed is reported without its files."""
    return any(path.as_posix() in changed for path in (Path(file), *Path(file).parents[:-1]))


def bad_formulas(lesson: Lesson) -> Iterator[InputError]:
    hint = "Check its spelling and braces. Commands of your own go under [macros] in course.toml."
    for formula, result in lesson.typeset.result().items():
        for line in lesson.formulas[formula] if "error" in result else ():
            excerpt = " ".join(formula.tex.split())[:60]
            yield InputError(f"bad TeX in `{excerpt}`: {result['error']}", hint, path=lesson.path, line=line)
