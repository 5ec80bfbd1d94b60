"""Patterns of file names, as Sphinx and mystmd read them. In both, a single `*` stays within one folder."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import PurePosixPath

from bellmanlab.errors import InputError


@dataclass(frozen=True)
class Pattern:
    """A pattern in Sphinx's dialect, or else in that of mystmd, which also has `{a,b}` and `!(a)`."""

    text: str
    is_sphinx: bool

    def select(self, paths: list[str]) -> list[str]:
        """Return the paths that match."""
        from wcmatch import glob

        text = re.sub(r"^(\.?/)+|/+$", "", unicodedata.normalize("NFC", self.text))
        flags = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.CASE | glob.FORCEUNIX
        if self.is_sphinx:  # Its braces are plain signs, and its `**` may stand in the middle of a name.
            text = re.sub(r"\*{2,}", "{*,*/**/*}", re.sub(r"[{},\\]", r"\\\g<0>", text))
        try:
            matcher = glob.compile(text, flags=flags | (0 if self.is_sphinx else glob.EXTGLOB))
        except Exception:  # wcmatch's error for too many alternatives is not public.
            raise InputError(f"the pattern `{self.text}` cannot be read", "Write it as several simple ones.") from None
        return [path for path in paths if matcher.match(unicodedata.normalize("NFC", path))]

    def covered(self, files: list[str]) -> set[str]:
        """Return the files that match, or that lie in a folder which does."""
        places = {file: [file, *map(str, PurePosixPath(file).parents[:-1])] for file in files}
        matching = set(self.select(list({place for each in places.values() for place in each})))
        return {file for file in files if matching.intersection(places[file])}
