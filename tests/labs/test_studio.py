"""The Studio's views, drafts and exports, driven as its page drives them."""

import base64
import runpy
from fractions import Fraction

import pytest
from markdown_it import MarkdownIt

from bellmanlab import load, read_model
from bellmanlab.labs.builtin.studio import TRACE
from bellmanlab.labs.builtin.studio.operations import OPERATIONS
from bellmanlab.labs.coverage import covering_requests
from bellmanlab.model.starters import starter_paths
from bellmanlab.worker.dispatch import perform, respond
from tests.engine.support import FIGURES, HEADER, contents
from tests.support.labs import Driver, starter

HOSTILE = ["<img src=x onerror=alert(1)>", "=1+1", r"$\href{x}{y}$ | [a](b) '''"]


def table(*rows):
    return {"name": "m.csv", "text": HEADER + "".join(f"{row}\n" for row in rows)}


def ring(count):
    """Each state pays 1 and moves on, so it is worth 1/(1−γ)."""
    return table(*(f"{n},go,{(n + 1) % count},1,1" for n in range(count)))


def draft(source):
    return perform({"operation": "studio.draft", "source": source}, {})


def refusal(request):
    (problem,) = respond(request, {})["problems"]
    return "".join(problem["cause"] + problem["hint"])


def ran(program, tmp_path):
    (path := tmp_path / "program.py").write_text(program, encoding="utf-8")
    return runpy.run_path(str(path))


@pytest.mark.parametrize("name", starter_paths())
def test_every_view_of_every_starter(name):
    for request in covering_requests(Driver("studio", name).request, [{"arithmetic": "float", "gamma": "1/2"}]):
        assert "problems" not in respond(request, {}), request


def test_probabilities_that_only_floats_can_take():
    chances = zip("abc", [0.07697430866546645, 0.4854760764029465, 0.43754961493158706], strict=True)
    studio = Driver(
        "studio", table(*(f"a,x,{state},{chance},1" for state, chance in chances), "b,x,b,1,1", "c,x,c,1,1")
    )
    for request in covering_requests(studio.request):
        assert "problems" not in respond(request, {}), request
    assert studio.run()["values"]["a"] == pytest.approx(10)
    assert "add up to 1 only in floating point" in str(studio.blocks("note"))
    assert "needs exact probabilities" in str(studio.blocks("note", view="flow"))


def test_the_run_holds_the_solution_and_the_budget():
    run = Driver("studio", "camp-mine").run(budget="1")
    assert run["values"] == {"camp": "90/11", "mine": "140/11"}
    assert run["optimal_actions"] == {"camp": ["travel"], "mine": ["harvest"]}
    assert (run["budget"]["objective"], run["budget"]["prices"]) == ("19/2", {"travel": "21/13"})
    assert run["policy_iteration"][0]["values"] == {"camp": "5", "mine": "6"}


def test_the_scan_finds_the_exact_threshold():
    assert r"\frac{5}{8}" in str(Driver("studio", "camp-mine").blocks("note", view="scan")[0]).replace("\\\\", "\\")


def test_stepping_through_value_iteration_on_a_board():
    tiles = Driver("studio", "gridworld").blocks("board", view="rounds", rounds="2")[0]["tiles"]
    shown = {tile["state"]: tile["text"].replace("−", "-") for tile in tiles}
    assert shown == FIGURES["grid-value-iteration"]["expect"]["V"][2]


def test_large_models_switch_to_floats_and_say_so():
    assert Driver("studio", ring(200)).run()["values"]["0"] == "10"
    studio = Driver("studio", ring(201))
    run = studio.run()
    assert abs(run["values"]["0"] - 10) <= run["error_bound"] <= 1e-6
    assert "switches to floating point" in str(studio.blocks("note"))
    assert "command line" in str(studio.blocks("note", view="budget"))
    assert studio.run(arithmetic="exact")["values"]["0"] == "10"


@pytest.mark.parametrize(
    "request_",
    [
        {"operation": "studio.decoded", "name": "m.csv", "size": 5_000_001, "bytes": ""},
        {"operation": "studio.draft", "source": {"name": "m.toml", "text": f"[grid]\nmap = {['.' * 600] * 600}"}},
        {"operation": "lab.view", "lab": "studio", "model": ring(50_001)},
        {"operation": "lab.view", "lab": "studio", "model": ring(1001), "settings": {"arithmetic": "exact"}},
    ],
    ids=["file", "map", "states", "exact"],
)
def test_limits_point_to_the_command_line(request_):
    assert "bellmanlab solve" in refusal(request_)


def test_a_file_in_another_encoding_is_refused():
    data = base64.b64encode("状态,动作".encode("gbk")).decode()
    assert "not UTF-8" in refusal({"operation": "studio.decoded", "name": "m.csv", "size": 9, "bytes": data})


def test_a_table_that_is_refused_can_still_be_edited():
    found = draft({"name": "m.csv", "text": "Homework\n" + HEADER.replace(",", ";") + "a;go;b;0,5\n\nb;;;;;x\n"})
    assert (found["delimiter"], found["lines"]) == (";", [3, 5])
    assert found["rows"] == [["a", "go", "b", "0,5", "", ""], ["b", "", "", "", "", "x"]]


def test_a_draft_keeps_all_that_its_editor_does_not_show():
    found = draft(starter("camp-mine"))
    assert found["rows"][2] == ["mine", "harvest", "camp", "2/5", "4"]
    again, original = read_model(f"{found['head']}outcomes = {found['rows']}", "m.toml"), load("camp-mine")
    assert (again.gamma, found["names"], again.title) == (original.gamma, original.names, original.title)
    found = draft(starter("aima-4x3"))
    assert found["rows"] == ["...G", ".#.P", "S..."]
    assert (found["settings"]["slip"], found["settings"]["goal_rule"]) == ("0.2", "exit")


@pytest.mark.parametrize(
    "text",
    [
        "gamma = [",
        "outcomes = [[1, 2]]",
        "grid = 3",
        '[grid]\nmap = ".x"',
        '[grid]\nmap = "."\nslop = 1',
        "gamma = 2020-01-01\noutcomes = []",
    ],
)
def test_what_no_editor_can_show_is_edited_as_text(text):
    assert draft({"name": "m.toml", "text": text}) == {"form": "text"}


def test_pasted_cells():
    assert perform({"operation": "studio.pasted", "text": 'a\t"b ""c"""\r\n1\t2\r\n'}, {})["cells"] == [
        ["a", 'b "c"'],
        ["1", "2"],
    ]
    assert perform({"operation": "studio.pasted", "text": HEADER.replace(",", "\t")}, {})["cells"] is None


def test_the_program_repeats_the_budget(tmp_path):
    names = ran(Driver("studio", "camp-mine").ask("studio.export", view="budget", format="py")["text"], tmp_path)
    assert (names["solution"].values["camp"], names["budgeted"].objective) == (Fraction(90, 11), Fraction(19, 2))


def test_the_program_repeats_a_run_in_floats(tmp_path):
    program = Driver("studio", "camp-mine").ask("studio.export", format="py", arithmetic="float", gamma="1/2")["text"]
    value = ran(program, tmp_path)["solution"].values["camp"]
    assert (type(value), value) == (float, pytest.approx(2))


def test_the_worked_solution():
    text = Driver("studio", "camp-mine").ask("studio.export", view="budget", format="md")["text"]
    for figure in (r"\frac{90}{11}", r"\frac{83}{11}", r"\frac{19}{2}", r"\frac{21}{13}", "| camp | travel | mine |"):
        assert figure in text


def test_names_stay_text_in_every_export(tmp_path):
    source = table(*(f"{name},{name},{name},1,1" for name in HOSTILE))
    source["name"] = "a'\nimport os.csv"
    studio, model = Driver("studio", source), read_model(source["text"], "m.csv")
    files = {
        kind: studio.ask("studio.export", view="budget", format=kind, budget="9")["text"]
        for kind in ("csv", "toml", "md", "py")
    }
    for kind in ("csv", "toml"):
        assert contents(read_model(files[kind], f"m.{kind}")) == contents(model)
    assert "\n'=1+1,'=1+1," in files["csv"]
    assert dict(ran(files["py"], tmp_path)["solution"].values) == dict.fromkeys(HOSTILE, 10)
    html = MarkdownIt("commonmark").enable("table").render(files["md"])
    assert "<td>&lt;img src=x onerror=alert(1)&gt;</td>" in html
    assert not any(sign in html for sign in ("<img", "<a "))
    assert r"\href" not in files["md"]


def test_the_trace_reaches_every_operation_and_view_without_a_crash():
    replies = [respond(request, {}) for request in TRACE]
    assert "The computation failed" not in str([reply.get("problems") for reply in replies])
    assert {f"studio.{name}" for name in OPERATIONS} <= {each["operation"] for each in TRACE}
    views = next(reply["views"] for reply in replies if "views" in reply)
    assert {view["name"] for view in views} == {reply["view"] for reply in replies if "view" in reply}
