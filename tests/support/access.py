"""Audit a page with axe-core, and for what sticks out of a phone's screen."""

PHONE = {"viewport": {"width": 360, "height": 740}, "reduced_motion": "reduce"}
STANDARDS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
AUDIT = """async ([within, type, values]) => {
  const {violations} = await axe.run(within, {runOnly: {type, values}, resultTypes: ["violations"]});
  return violations.flatMap(rule => rule.nodes.slice(0, 3).map(node => `${rule.id}: ${node.html.slice(0, 200)}`));
}"""
# Text that sticks out of the page, unless a box around it scrolls.
OVERHANGS = """() => [...document.querySelectorAll("main .katex-html > *, main table, main svg, main button")]
  .filter(each => each.getBoundingClientRect().right > innerWidth)
  .filter(each => !each.closest(".scroller, .katex-display, .wide, .unseen, .katex svg, .stretched"))
  .map(each => each.outerHTML.slice(0, 200))
  .concat(document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [])"""


def faults(reader, axe, within="html"):
    """What axe finds in both themes, and what sticks out. Formulas are slow to audit, and all are made alike."""
    within = {"include": within, "exclude": ".katex-html"}
    if not reader.page.evaluate("'axe' in window"):
        reader.page.evaluate(axe)
    reader.page.evaluate("scrollTo(0, 0)")  # Elsewhere the masthead half covers whatever happens to lie under it.
    found = reader.page.evaluate(AUDIT, [within, "tag", STANDARDS]) + reader.page.evaluate(OVERHANGS)
    # A theme changes colours and nothing else.
    reader.page.emulate_media(color_scheme="dark")
    found += reader.page.evaluate(AUDIT, [within, "rule", ["color-contrast", "link-in-text-block"]])
    reader.page.emulate_media(color_scheme="light")
    return "\n".join(found)


def audit(reader, axe, within="html"):
    assert not (found := faults(reader, axe, within)), found
