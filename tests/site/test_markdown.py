"""Markdown as people write it."""

import re
from types import SimpleNamespace

import pytest

from bellmanlab_site.markdown import maths
from bellmanlab_site.markdown.parser import parse
from tests.support.courses import PIXEL, main_text, pages, read, unsealed

CASES = [
    ("**注意：**折现必须小于一。", "<p><strong>注意：</strong>折现必须小于一。</p>"),
    ("先看**$V_k$**的值", "<p>先看<strong>⟦V_k⟧</strong>的值</p>"),
    ("这是**“引号”**和*（括号）*的情形", "<p>这是<strong>“引号”</strong>和<em>（括号）</em>的情形</p>"),
    (r"得到\(V^*=TV^*\)。", "<p>得到⟦V^*=TV^*⟧。</p>"),
    (r"得到\[V^*=TV^*\]。", "<p>得到⟦⟦V^*=TV^*⟧⟧。</p>"),
    (r"## 求 \(V^*=TV^*\) {#a}", '<h2 id="a">求 ⟦V^*=TV^*⟧</h2>'),
    ("方程：\n$$V=TV$$\n继续", "<p>方程：⟦⟦V=TV⟧⟧\n继续</p>"),
    ("方程：\n$$\nV\n=\nTV\n$$\n继续", "<p>方程：⟦⟦V\n=\nTV⟧⟧\n继续</p>"),
    ("so $$a\n+ b\n- c\n> d$$ holds", "<p>so ⟦⟦a\n+ b\n- c\n&gt; d⟧⟧ holds</p>"),
    ("- item\n  $$\n  V\n  =\n  TV\n  $$\n  more", "<ul>\n<li>item\n⟦⟦V\n=\nTV⟧⟧\nmore</li>\n</ul>"),
    ("> $$\n> V\n> =\n> 1\n> $$", "<blockquote>\n<p>⟦⟦V\n=\n1⟧⟧</p>\n</blockquote>"),
    ("costs $2 and pays $4, 当$k=2$时", "<p>costs $2 and pays $4, 当⟦k=2⟧时</p>"),
    ("花费$2，收益$4。", "<p>花费$2，收益$4。</p>"),
    ("from $5-$10 ($k=2$), \\$3 and $ x_1 $", "<p>from $5-$10 (⟦k=2⟧), $3 and ⟦x_1⟧</p>"),
    ("$ a + b $, $ V(s) $ but 5 $ + 3 $ or $ 5 - $ 9", "<p>⟦a + b⟧, ⟦V(s)⟧ but 5 $ + 3 $ or $ 5 - $ 9</p>"),
    (r"\$\$ for dear, \::: and \[^a] as typed", "<p>$$ for dear, ::: and [^a] as typed</p>"),
    ("so $1 - gamma$ is small, but $5 or more$ is text", "<p>so ⟦1 - gamma⟧ is small, but $5 or more$ is text</p>"),
    (r"$\gamma $, $ \gamma$, $ 0.9 $, $ TV $", r"<p>⟦\gamma⟧, ⟦\gamma⟧, ⟦0.9⟧, ⟦TV⟧</p>"),
    ("Reward ($) and cost ($).", "<p>Reward ($) and cost ($).</p>"),
    ("奖励是5$，成本是3$。或5$和3$", "<p>奖励是5$，成本是3$。或5$和3$</p>"),
    ("pay $5 when x=2, or $k$", "<p>pay $5 when x=2, or ⟦k⟧</p>"),
    (r"$q = 10% + 5\%$, $\py{7 % 4}$", r"<p>⟦q = 10\% + 5\%⟧, ⟦{3}⟧</p>"),
    ("最优值 V*是唯一的，Q*也是，*重点V*如此。", "<p>最优值 V*是唯一的，Q*也是，<em>重点V</em>如此。</p>"),
    ("[注意]: 折现必须小于一。", "<p>[注意]: 折现必须小于一。</p>"),
    ("[a]\n\n[a]: case0.md", '<p><a href="../en/case0.html">a</a></p>'),
    (r"$\py{-2}^2 + \py{3}^2$", r"<p>⟦{\left(-2\right)}^2 + {3}^2⟧</p>"),
    ("{py}`Rounded(Fraction(5, 8))`, {py}`Rounded(-2.5, 0)`, {py}`Rounded(-0.001)`", "<p>0.63, −3, 0.00</p>"),
    ("{py}`1/3`, {py}`0.9`, {py}`2 ** 0.5`", "<p>1/3, 0.9, ≈1.41421</p>"),
    (r"A 4$\times$4 grid, $\le$0.1, $-$1 and $0 \le x $", r"<p>A 4⟦\times⟧4 grid, ⟦\le⟧0.1, ⟦-⟧1 and ⟦0 \le x⟧</p>"),
    ("$1+0.9V(营地)=5$，$5 + 0.9 max(1, 2) = 6.8$", "<p>⟦1+0.9V(营地)=5⟧，⟦5 + 0.9 max(1, 2) = 6.8⟧</p>"),
    (
        "$ 0 $, $ s' $, $ |S| $, $ s, a $, $V(s) $, in $ or in $",
        "<p>⟦0⟧, ⟦s&#x27;⟧, ⟦|S|⟧, ⟦s, a⟧, ⟦V(s)⟧, in $ or in $</p>",
    ),
    (r"It pays $100 in C:\Users.", r"<p>It pays $100 in C:\Users.</p>"),
    (
        "$$\n% all of it\nV = r % Bellman\n+ \\py{8}% + 20 % \\cdot x%\n$$",
        "<p>⟦⟦V = r\n+ {8}\\% + 20 \\% \\cdot x⟧⟧</p>",
    ),
    (r"\[1\] V^[k] V<sup>$k$</sup><sub>*k*</sub>", "<p>[1] V^[k] V<sup>⟦k⟧</sup><sub><em>k</em></sub></p>"),
    ("[Hint]: up/down\n\n[注]: 见a.md一课", "<p>[Hint]: up/down</p>\n<p>[注]: 见a.md一课</p>"),
    ("$$a$$ (2.1)", '<p><span class="equation" id="2.1">⟦⟦a⟧⟧<span class="number">(2.1)</span></span></p>'),
    ("the $2$nd and $2 x$", "<p>the ⟦2⟧nd and ⟦2 x⟧</p>"),
    (r"$\frac{{V}_{1}}{2}$ and $V^{{\pi}_k}$ {{ x }}", r"<p>⟦\frac{{V}_{1}}{2}⟧ and ⟦V^{{\pi}_k}⟧ {{ x }}</p>"),
    ("```math\nV = TV\n```", "⟦⟦V = TV⟧⟧"),
    ("价值\n迭代", "<p>价值迭代</p>"),
    ("**价值**\n迭代 and\nmore", "<p><strong>价值</strong>迭代 and\nmore</p>"),
    ("`$a|b$` and `$$`", "<p><code>$a|b$</code> and <code>$$</code></p>"),
    ("```\n$$\na|b\n$$\n:::{x}\n```", "<pre><code>$$\na|b\n$$\n:::{x}\n</code></pre>"),
    ("<name> a<br>b H<sub>2</sub>", "<p>&lt;name&gt; a<br>b H<sub>2</sub></p>"),
    ("a <!-- key --> b\n\n<!--\n\n:::{predict} x\n\n-->", "<p>a  b</p>"),
    ("[x](javascript:alert(1))", "<p>[x](javascript:alert(1))</p>"),
    ('{py}`"<b>" + "$x$"` and $\\py{"a_b}"}$', r"<p>&lt;b&gt;$x$ and ⟦{\text{a\_b\}}}⟧</p>"),
    ("{py}`Fraction(-90, 11)`, $\\py{Fraction(-90, 11)}$", r"<p>−90/11, ⟦{-\frac{90}{11}}⟧</p>"),
    ("{py}`Fraction(-4447190, 750899)`, {py}`Rounded(Fraction(2, 3))`", "<p>≈−5.92249, 0.67</p>"),
    (r"$\E[X]$", r"<p>⟦\E[X]⟧</p>"),
]


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    (folder / "course.toml").write_text("[macros]\n'\\E' = '\\mathbb{E}'")
    for number, (source, _) in enumerate(CASES):
        (folder / f"case{number}.md").write_text(source, encoding="utf-8")
    return {name: main_text(page).split('<nav class="onward"')[0].strip() for name, page in pages(folder).items()}


@pytest.mark.parametrize(("number", "case"), list(enumerate(CASES)), ids=[ascii(source[:30]) for source, _ in CASES])
def test_renders_as_meant(rendered, number, case):
    assert rendered[f"en/case{number}"] == case[1]


def only_page(write_course, source, **files):
    return main_text(pages(write_course({"a.md": source, **files}))["en/a"])


def test_bars_in_maths_leave_table_cells_whole(write_course):
    page = only_page(write_course, "| a | b |\n|---|---|\n| $P(t|s)$ | $\\|V\\|$ and $||V||$ |\n| $2 | $4 |")
    assert re.findall("<td>(.*?)</td>", page) == ["⟦P(t|s)⟧", r"⟦\|V\|⟧ and ⟦||V||⟧", "$2", "$4"]


@pytest.mark.parametrize("opener", [r"\(", r"\[", r"\\(", r"\begin{align}"])
def test_openers_with_no_end_are_not_each_searched_to_the_end(opener, monkeypatch):
    """That would take minutes on a long page."""
    searches, match = [], maths.FORMULA.match
    monkeypatch.setattr(maths, "FORMULA", SimpleNamespace(match=lambda *given: searches.append(1) or match(*given)))
    tokens, _ = parse(f"So {opener} a " * 1000 + "$x$", lambda *_: "")
    assert 0 < len(searches) < 10
    assert [each.content for each in tokens[1].children if each.type == "math"] == ["x"]


def test_bars_in_code_do_too(write_course):
    assert "<td><code>P(t|s)</code></td>" in only_page(write_course, "| a | b |\n|---|---|\n| `P(t|s)` | c | |")


def test_prices_in_a_compact_row_keep_their_cells(write_course):
    assert re.findall("<td>(.*?)</td>", only_page(write_course, "|a|b|\n|-|-|\n|$5|$-3|")) == ["$5", "$-3"]


@pytest.mark.parametrize("name", ["Screenshot (1).png", "Bellman's equation.png"])
def test_an_image_may_have_an_everyday_name(write_course, name):
    assert re.match(
        '<p><img alt="x"[^>]*> and more', only_page(write_course, f"![x]({name}) and more", **{name: PIXEL})
    )


def test_a_link_may_hold_spaces(write_course):
    page = only_page(write_course, '![x](img/图 1.png "T") [y](第 一.md)', **{"img/图 1.png": PIXEL, "第 一.md": ""})
    assert re.search(r'<img alt="x" title="T".*png"> <a href="../en/%E7%AC%AC%20%E4%B8%80.html">y</a>', page)


def test_a_tex_environment_shares_the_pages_numbers(write_course):
    page = only_page(write_course, r"$$\begin{align}a\\b\end{align}$$ $$c \label{c}$$")
    assert re.findall(r'⟦⟦(.*?)⟧⟧<span class="number">\((\d)', page) == [
        (r"\begin{align*}a\\b\end{align*}", "1"),
        ("c", "2"),
    ]


def test_an_option_may_be_typed_with_wide_colons(write_course):
    page = pages(write_course({"a.zh_CN.md": ":::{exercise} q\n：answer：4242\n多少？\n:::"}))["zh-CN/a"]
    assert "4242" not in page
    assert unsealed(page)[0][0]["parts"][0]["request"]["answer"] == "4242"


def test_anchors_are_distinct_and_survive_a_heading_above(write_course):
    headings = "## 价值迭代\n## 求 $V$\n## 求 $Q$\n## 求 $V^*$\n## 求 $v$\n"
    before, after = (
        re.findall('<h2 id="(.*?)"', only_page(write_course, top + headings)) for top in ("", "## 求 $W$\n")
    )
    assert before[:3] == ["价值迭代", "求-V", "求-Q"]
    assert len(set(before)) == 5
    assert after[1:] == before


def test_equations_and_theorems_are_numbered_and_cited(write_course):
    source = (
        "$$a$$ (one)\n\n$$b \\label{two}$$\n\n:::{theorem} Banach\n:label: fix\nIt holds.\n:::\n\n{eq}`two`, {ref}`fix`"
    )
    built = pages(write_course({"a.md": source, "b.md": "By {ref}`fix`."}))
    assert 'id="two">⟦⟦b⟧⟧<span class="number">(2)' in main_text(built["en/a"])
    assert re.findall(r'#(\w+)" data-anchor="\w+">(.*?)</a>', main_text(built["en/a"])) == [
        ("two", "(2)"),
        ("fix", "Theorem 1"),
    ]
    assert 'By <a href="../en/a.html#fix">Theorem 1 in “a”</a>.' in built["en/b"]


def test_code_is_highlighted_and_footnotes_link_both_ways(write_course):
    page = only_page(write_course, "Note.[^n]\n\n```python\ndef f(): pass\n```\n\n[^n]: The note.")
    assert '<span class="k">def</span>' in page
    assert set(re.findall('data-anchor="(.*?)"', page)) == set(re.findall(' id="(.*?)"', page)) != set()


def test_an_image_has_its_place_kept(write_course):
    drawing = '<svg xmlns="http://www.w3.org/2000/svg" width="3in" height="40"/>'
    page = only_page(
        write_course, "![a](a.png) ![b](b.svg) ![c](c.png)", **{"a.png": PIXEL, "b.svg": drawing, "c.png": "?"}
    )
    assert re.findall(r'width="(\d+)" height="(\d+)"', page) == [("1", "1"), ("288", "40")]


def test_a_footnote_and_a_note_have_different_anchors(write_course):
    anchors = re.findall(' id="(.*?)"', only_page(write_course, ":::{note}\nSee.[^n]\n:::\n\n[^n]: The note."))
    assert len(anchors) == len(set(anchors)) > 2


def test_a_hint_may_start_on_the_line_of_its_fence(write_course):
    page = pages(write_course({"a.md": "::::{exercise} e\n:::{hint} *Secret* sum\n:::\n::::"}))["en/a"]
    assert "Secret" not in page
    assert unsealed(page)[0][0]["hints"] == ["<p><em>Secret</em> sum</p>"]


def test_keys_are_python_and_labels_are_markdown(write_course):
    source = r""":::{predict} p
:answer: ["up", "right"]
Which?

- [{"up", "right"}] \(V^*=TV^*\)
  > Both.
- [["a*b*c"][0]] <i>no</i>
:::"""
    page = pages(write_course({"a.md": source}))["en/a"]
    assert re.findall(r"><span>(.*?)</span></label>", main_text(page))[:2] == ["⟦V^*=TV^*⟧", "<i>no</i>"]
    assert unsealed(page)[0]["request"]["keys"] == ['{"up", "right"}', '["a*b*c"][0]']


def test_a_file_as_windows_saves_it_gives_the_same_page(write_course):
    source = "---\ntitle: 1e3\n---\n:::{predict} p\n:answer: 1\n题目\n$$\nV\n=\n1\n$$\n\n- [1] a\n- [2] b\n:::\n"
    folder = write_course({"clean.zh.md": source, "第 1 课.zh.md": "\ufeff" + source.replace("\n", "\r\n")})
    clean, saved = read(folder).lessons
    assert (saved.name, saved.title) == ("第 1 课", "1e3")
    assert saved.questions[0].wording == clean.questions[0].wording
    assert list(saved.formulas) == list(clean.formulas)
    assert 'href="../zh/%E7%AC%AC%201%20%E8%AF%BE.html"' in pages(folder)["zh/index"]


def test_titles_and_state_names_stay_text(write_course):
    name = "<img src=x onerror=alert(1)>$&_"
    files = {
        "a.md": f"---\ntitle: '{name}'\nmodel: m.csv\n---\n:::{{model}}\n:::\n$\\py{{model.states[0]}}$",
        "m.csv": f"state,action,next_state,probability,reward\n{name},</script>,{name},1,1",
        "course.toml": f"title = '{name}'",
    }
    for page in pages(write_course(files)).values():
        assert "<img" not in page
        assert "</script>" not in page
        assert "&lt;img src=x" in page
