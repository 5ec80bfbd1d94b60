"""The Chinese catalogue is complete and exact."""

import tomllib
from collections import Counter

from bellmanlab.labs import Text
from bellmanlab.labs.display import Display
from bellmanlab.text import BLANK
from bellmanlab_site.course.catalogues import LOCALES, OWN_NAME, built_in_catalogue, has_words
from bellmanlab_site.course.extraction import interface_keys, keys_in

CHINESE = built_in_catalogue("zh")


def test_every_template_is_translated_and_every_entry_used():
    used = {OWN_NAME, *interface_keys()}
    assert set(filter(has_words, used)) - CHINESE.keys() == set()
    assert CHINESE.keys() - used == set()


def test_a_context_tells_two_meanings_apart():
    keys = list(keys_in(b'Text("right"), Text("right", _context="verdict"), Text(name), print("right")'))
    display = Display(dict(zip(keys, ["右", "对"], strict=True)))
    assert [display.plain(Text("right")), display.plain(Text("right", _context="verdict"))] == ["右", "对"]
    assert Display().plain(Text("right", _context="verdict")) == "right"


def test_translations_keep_their_blanks():
    assert [key for key, words in CHINESE.items() if set(BLANK.findall(key)) != set(BLANK.findall(words))] == []


def test_no_template_is_listed_twice():
    counts = Counter(key for file in (LOCALES / "zh").glob("*.toml") for key in tomllib.loads(file.read_text("utf-8")))
    assert [key for key, count in counts.items() if count > 1] == []
