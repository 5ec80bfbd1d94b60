"""Notes from elsewhere, on a phone: nothing is covered, hidden or fetched."""

import pytest

LONG = r"Q(S_t, A_t) \gets Q(S_t, A_t) + \alpha [R_{t+1} + \gamma Q(S_{t+1}, A_{t+1}) - Q(S_t, A_t)]"
LESSON = rf"""# Notes

\begin{{align}} {LONG} \tag{{6.8}} \\ x = y \tag{{6.9}} \end{{align}}

![A line](../line.svg) ![Far away](https://example.org/far.png)

By {{eq}}`inside`.

```{{prf:proof}}
$$a = b$$ (inside)
```
"""
FILES = {
    "_toc.yml": "root: week/notes",
    "week/notes.md": LESSON,
    "line.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="9"><path d="M0 4H90" stroke="#000"/></svg>',
}


@pytest.fixture(scope="module")
def book(small_site):
    return small_site("book", FILES)


def test_a_book_with_no_lab_ships_no_python(book):
    assert (book / "offline.html").stat().st_size < 2e6
    assert not list(book.glob("assets/*.bin"))


def test_a_page_in_a_subfolder_reads_well_on_a_dark_phone(visit, book, edition):
    with visit(book, edition, viewport={"width": 360, "height": 700}, color_scheme="dark") as reader:
        page = reader.open("en/week/notes").page
        page.wait_for_function("() => document.querySelector('main img')?.naturalWidth === 90")
        formula, tag = (page.locator(f".katex-html > .katex-{part}").first.bounding_box() for part in ("base", "tag"))
        assert formula["x"] + formula["width"] <= tag["x"] + 1
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert page.evaluate("getComputedStyle(document.querySelector('main img')).background").startswith(
            "rgb(255, 255"
        )
        assert not page.locator("#inside").is_visible()
        page.click("a[data-anchor=inside]")
        page.wait_for_selector("#inside", state="visible")
