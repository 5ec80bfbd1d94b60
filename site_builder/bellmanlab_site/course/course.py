"""A course, once it has been read: its lessons in every language, and the links between them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from bellmanlab.errors import InputError
from bellmanlab_site.course.catalogues import Catalogue
from bellmanlab_site.course.code import CourseCode
from bellmanlab_site.course.folder import nearest
from bellmanlab_site.course.lesson import HOME, PROGRESS, STUDIO, Lesson, Link
from bellmanlab_site.course.settings import Part, Settings, in_language


@dataclass(frozen=True)
class Course:
    settings: Settings
    code: CourseCode
    catalogues: dict[str, Catalogue]  # by language, the default one first
    translations: dict[str, dict[str, Lesson]]  # name -> language -> lesson, in course order

    @property
    def languages(self) -> list[str]:
        return list(self.catalogues)

    @property
    def lessons(self) -> list[Lesson]:
        return [lesson for versions in self.translations.values() for lesson in versions.values()]

    @cached_property
    def order(self) -> list[str]:
        return [name for name in self.translations if name != HOME]

    @cached_property
    def parts(self) -> list[Part]:
        """Every lesson, in order, grouped by part. Lessons outside any part form one with no title."""
        owner = {name: place for place, part in enumerate(self.settings.parts) for name in part.lessons}
        return [
            Part(title="" if place is None else self.settings.parts[place].title, lessons=list(names))
            for place, names in groupby(self.order, owner.get)
        ]

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each lesson's number, but for those with `numbered: false`."""
        numbered = (name for name in self.order if all(each.numbered for each in self.translations[name].values()))
        return {name: number for number, name in enumerate(numbered, 1)}

    @property
    def own_pages(self) -> list[str]:
        return [HOME, PROGRESS, *([STUDIO] if self.settings.studio else [])]

    def nearest_version(self, name: str, language: str) -> Lesson:
        versions = self.translations[name]
        return versions.get(language) or next(iter(versions.values()))

    def wordings(self, name: str, question: str) -> list[str]:
        """How a lesson's question is now worded, in each language. An answer to any of them counts."""
        versions = self.translations[name].values()
        return [each.wording for version in versions for each in version.questions if each.id == question]

    def title(self, language: str) -> str:
        if title := in_language(self.settings.title, language):
            return title
        if HOME in self.translations or len(self.order) == 1:
            return self.nearest_version(HOME if HOME in self.translations else self.order[0], language).title
        return self.code.folder.root.resolve().name

    def resolve_links(self) -> Iterator[InputError]:
        """Point each link and reference at its page and anchor."""
        owners: dict[tuple[str, str], list[Lesson]] = {}
        for lesson in self.lessons:
            for label in lesson.anchors:
                owners.setdefault((lesson.language, label), []).append(lesson)
        for lesson in self.lessons:
            for link in lesson.links:
                try:
                    self._resolve(link, lesson, owners.get((lesson.language, link.anchor), []))
                except InputError as problem:
                    yield problem.at(lesson.path, link.line)

    def _resolve(self, link: Link, source: Lesson, owners: list[Lesson]) -> None:
        language = link.language or source.language
        if link.name in self.own_pages and not link.anchor and language in self.catalogues:
            link.token.meta |= {"page": f"{language}/{link.name}", "anchor": None}
            return
        if link.name is None:
            if link.anchor not in source.anchors and len(owners) > 1:
                hint = f"Link to the one you mean: `[text]({owners[0].name}.md#{link.anchor})`."
                raise InputError(f"several lessons have the label `{link.anchor}`", hint)
            target = source if link.anchor in source.anchors or not owners else owners[0]
        elif link.name not in self.translations or (link.language and language not in self.translations[link.name]):
            wanted = ".".join(filter(None, (link.name, link.language)))
            raise InputError(f"dead link: there is no lesson `{wanted}`", nearest(link.name, self.translations))
        else:
            target = self.nearest_version(link.name, language)
        if (link.anchor or link.name is None) and link.anchor not in target.anchors:
            raise InputError(
                f"dead link: {target.path} has no anchor `{link.anchor}`", nearest(link.anchor, target.anchors)
            )
        link.token.meta |= {"page": target.page, "anchor": target.anchors.get(link.anchor), "lesson": target}
