"""Which files are lessons, and what a book made for another tool says about its order, title and macros."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any
from urllib.parse import unquote

from bellmanlab.errors import InputError
from bellmanlab_site.course.book.names import HOME, natural, split_name
from bellmanlab_site.course.book.tex import macro_bodies
from bellmanlab_site.course.folder import CourseFolder, nearest
from bellmanlab_site.course.settings import Part, Settings, line_with
from bellmanlab_site.markdown.yaml import at, phrases, read_yaml

SUFFIXES = (".md", ".ipynb")
NEVER_LESSONS = re.compile(r"(.*/)?(readme\..*|_(sidebar|navbar|coverpage)\.md)", re.IGNORECASE)
LISTED_LINK = re.compile(r"\s*(?:[-*+] +)?\[.*\]\(<?([^)#>]*?)>?(?:#[^)]*)?(?: +[\"'].*)?\)")
CHILDREN = ("parts", "chapters", "sections", "children", "subtrees", "entries")


@dataclass(frozen=True)
class Contents:
    """A table of contents: the file that holds it, and its parts, whose lessons are written as it writes them."""

    file: str
    parts: list[Part]


def name_of(file: str, folder: CourseFolder) -> str:
    return split_name(re.sub(r"\.(md|ipynb)$", "", posixpath.normpath(file).lstrip("/"), flags=re.I), folder)[0]


def yaml_file(folder: CourseFolder, name: str) -> dict[str, Any]:
    try:
        return read_yaml(folder.read_text(name), "this file", list_key="chapters") if folder.has(name) else {}
    except InputError as problem:
        raise problem.at(folder.shown(name), 1) from None


def files_under(entry: Any) -> Iterator[str]:
    """The files and patterns of an entry and of those within it."""
    for each in entry if isinstance(entry, list) else [entry] if isinstance(entry, dict) else []:
        yield from (name for key in ("root", "file", "glob", "pattern") if isinstance(name := at(each, key), str))
        for key in CHILDREN:
            yield from files_under(at(each, key))


def yaml_parts(toc: dict[str, Any]) -> list[Part]:
    parts = [Part(lessons=list(files_under({"root": toc.get("root")})))]
    for entry in (each for key in CHILDREN if isinstance(toc.get(key), list) for each in toc[key]):
        title = at(entry, "caption") or at(entry, "part") or (not at(entry, "file") and at(entry, "title")) or ""
        if title or parts[-1].title:
            parts.append(Part(title=str(title), lessons=[]))
        parts[-1].lessons.extend(files_under(entry))
    return parts


def listed_parts(text: str) -> list[Part]:
    """Docsify's and GitBook's list of links. A heading or an item with no link starts a part."""
    parts = [Part(lessons=[])]
    for line in text.splitlines():
        if link := LISTED_LINK.match(line):
            path = unquote(link[1])
            if path and "://" not in path:
                parts[-1].lessons.append(path + "README.md" if path.endswith("/") else path)
        elif title := re.match(r"(?:#+|[-*+]) +(.+)", line):
            parts.append(Part(title=title[1].strip("* "), lessons=[]))
    parts = [part for part in parts if part.lessons]
    return parts if len(parts) > 1 else [Part(lessons=part.lessons) for part in parts]


def read_contents(folder: CourseFolder) -> Contents | None:
    if isinstance(toc := at(yaml_file(folder, "myst.yml"), "project", "toc"), list):
        return Contents("myst.yml", yaml_parts({"chapters": toc}))
    if folder.has("_toc.yml"):
        return Contents("_toc.yml", yaml_parts(yaml_file(folder, "_toc.yml")))
    for name in {"_sidebar.md", "SUMMARY.md"} & set(folder.names("*.md")):
        if parts := listed_parts(folder.read_text(name)):
            return Contents(name, parts)
    return None


def book_settings(folder: CourseFolder) -> dict[str, Any]:
    """What Jupyter Book's _config.yml and mystmd's myst.yml say, under the names of our own settings."""
    config, project = yaml_file(folder, "_config.yml"), at(yaml_file(folder, "myst.yml"), "project")
    sphinx = at(config, "sphinx", "config")
    macros = at(project, "math") or at(sphinx, "mathjax3_config", "tex", "macros")
    mapping = at(sphinx, "intersphinx_mapping")
    books = mapping if isinstance(mapping, dict) else {}
    bibliography = at(project, "bibliography") or config.get("bibtex_bibfiles") or at(sphinx, "bibtex_bibfiles")
    found = {
        **{key: at(project, key) or config.get(key) for key in ("title", "description")},
        "macros": macro_bodies(macros or at(sphinx, "mathjax_config", "TeX", "Macros")),
        "bibliography": [bibliography] if isinstance(bibliography, str) else bibliography,
        "other_books": {name: each[0] for name, each in books.items() if each and isinstance(each, list)},
        "substitutions": phrases(at(config, "parse", "myst_substitutions")),
        "moved": at(sphinx, "redirects"),
        "language": str(at(sphinx, "language") or "").replace("_", "-"),
    }
    return {key: value for key, value in found.items() if value}


def listed_names(contents: Contents, known: list[str], folder: CourseFolder, problems: list[InputError]) -> list[Part]:
    """The parts of a table of contents, with lessons' names in place of its files and patterns."""
    parts, seen = [], set[str]()
    for part in contents.parts:
        names = []
        for entry in part.lessons:
            name = name_of(entry, folder)
            matches = (
                [name] if name in known else sorted((each for each in known if fnmatchcase(each, name)), key=natural)
            )
            if not matches and "*" not in name:
                line = line_with(folder.read_text(contents.file), entry, anywhere=True)
                hint = f"{nearest(name, known)} Lessons end in .md or .ipynb."
                problems.append(
                    InputError(f"there is no lesson `{entry}`", hint, path=folder.shown(contents.file), line=line)
                )
            names += [each for each in matches if each not in seen]
            seen.update(matches)
        parts.append(Part(title=part.title, lessons=names))
    return parts


@dataclass(frozen=True)
class Layout:
    settings: Settings  # the course's own, with what the book adds
    files: list[str]  # the lessons
    in_folders: dict[str, str]  # `NAME/NAME` -> `NAME`, for each lesson that has a folder of its own
    unlisted: list[str]  # files that could be lessons, and are not


def lay_out(folder: CourseFolder, settings: Settings, problems: list[InputError]) -> Layout:
    """Choose the lessons. Nothing is published by surprise, since a subfolder may hold solutions.

    With a table of contents, they are the files that it or course.toml lists. Without one, they are those in the top
    folder and those that course.toml lists; or, if the top folder has none, those in all its subfolders.
    Where course.toml lists `NAME` and no file has that name, the lesson is the file `NAME` in the folder `NAME`.
    """
    names = {file: name_of(file, folder) for file in folder.walk(SUFFIXES)}
    in_folders = {f"{name}/{posixpath.basename(name)}": name for name in set(settings.listed) - set(names.values())}
    in_folders = {inner: name for inner, name in sorted(in_folders.items()) if inner not in settings.listed}
    names = {file: in_folders.get(name, name) for file, name in names.items()}
    twins = {file[:-3] + ".ipynb" for file in names if file.endswith(".md")}  # as Jupytext pairs them
    contents, own = read_contents(folder), settings.model_dump(exclude_unset=True)
    added = book_settings(folder) if contents or folder.has("myst.yml") else {}
    if contents:
        parts = listed_names(contents, [*dict.fromkeys(names.values()), *in_folders], folder, problems)
        added |= {"studio": False, **({} if settings.listed else {"parts": parts})}
        if contents.file.endswith(".yml"):  # Its first page is the book's front page.
            added["unnumbered"] = [name for part in parts for name in part.lessons][:1]
        listed = {HOME, *settings.listed, *(name for part in parts for name in part.lessons)}
    else:
        candidates = {name for file, name in names.items() if not NEVER_LESSONS.fullmatch(file)}
        top = {name for name in candidates if "/" not in name}
        inner = {name for name in candidates if not name.startswith("_") and "/_" not in name}
        listed = {*settings.listed, *top, *(() if top - {HOME} else inner)}
    try:
        settings = Settings.model_validate(added | own | {"macros": added.get("macros", {}) | settings.macros})
    except ValueError:
        file = "myst.yml" if folder.has("myst.yml") else "_config.yml"
        hint = "Correct its title, description, macros or bibliography."
        problems.append(InputError("a setting here has the wrong form", hint, path=folder.shown(file), line=1))
    files = [file for file, name in names.items() if name in listed and file not in twins]
    rest = (file for file in names.keys() - set(files) if not NEVER_LESSONS.fullmatch(file))
    return Layout(settings, files, in_folders, sorted(set(rest) - {contents.file if contents else ""}))
