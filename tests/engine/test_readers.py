"""Tables, TOML and arrays as people save them, and the writers."""

from fractions import Fraction

import gymnasium
import numpy as np
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

from bellmanlab import MDP, InputError, evaluate, from_arrays, from_gymnasium, load, read_model, solve, to_csv, to_toml
from bellmanlab.model.starters import starter_paths
from tests.engine.support import HEADER, contents, models, seeded

CLEAN = HEADER + "hall,rest,hall,1,0\nhall,leave,hall,1/4,-1\nhall,leave,outside,0.75,3\noutside,,,,\n"
HALL = {
    "hall": {"rest": (("hall", 1, 0),), "leave": (("hall", 0.25, -1), ("outside", 0.75, 3))},
    "outside": {},
}
OUTCOMES = 'outcomes = [\n  ["a", "go", "a", 1, 0], # [a]\n'


def refusal(text, name="m.csv"):
    with pytest.raises(InputError) as caught:
        read_model(text, name)
    assert caught.value.path == name and caught.value.hint
    return caught.value


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace("0.75", "0,75"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "，"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("0.75", '"0,75"'),
        CLEAN.replace(HEADER, "State,ACTION,Next state,Probability,Reward\n"),
        CLEAN.replace(HEADER, "状态,动作,下一状态,概率,奖励\n"),
        "\n".join(",".join(reversed(line.split(","))) for line in CLEAN.splitlines()),
        'My model; state, "draft"\n\n' + CLEAN.replace("\n", "\n,,,,\n\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("outside,,,,", "outside"),
        CLEAN.replace("1/4", "25%").replace("-1", "−１").replace("0.75", "３／４"),
        CLEAN.replace("hall,leave,hall,1/4,-1", "hall,leave,hall,1/8,-1\nhall,leave,hall,1/8,-1"),
        CLEAN.replace(",", "；"),
        f"```csv\n{CLEAN}```\n",
        "# " + CLEAN,  # NumPy
        CLEAN.replace("outside,,,,", "# the way out\n// ends it, for good\noutside"),
        "".join(
            f"| {line.replace(',', ' | ')} |\n"
            for line in CLEAN.replace(HEADER, HEADER + "--,--,:-:,--:,--\n").splitlines()
        ),
        CLEAN + "hall,rest,outside,0,99\n",
        CLEAN.replace(HEADER, "当前状态,行动,下一个状态,转移概率,回报\n"),
        CLEAN.replace("hall,rest", "hall\u200b,rest"),
        "".join(f"{number or ''},{line}\n" for number, line in enumerate(CLEAN.splitlines())),  # pandas
        CLEAN.replace("outside,,,,", '"outside",NA,NA,NA,NA'),  # R
    ],
)
def test_tables_as_people_save_them(text):
    model = read_model(text, "hall.CSV")
    assert contents(model) == HALL and model.terminal == {"outside"} and not model.notes


def test_an_unused_column_is_reported():
    model = read_model(CLEAN.replace("reward", "reward,cost"), "m.csv")
    assert contents(model) == HALL and "“cost” is not used" in str(model.notes[0])


@pytest.mark.parametrize("slip", ["HALL", "hall.", "ｈａｌｌ"])
def test_a_state_spelt_two_ways_is_refused(slip):
    with pytest.raises(InputError, match=f"m.csv:2: “{slip}” looks like a slip for “hall”"):
        read_model(CLEAN.replace("hall,rest", f"{slip},rest"), "m.csv")


SHOP = "shop,wait,done,1,1\ndone,,,,\n"
WITH_NOTES = HEADER.replace("reward", "reward,note")


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        *[
            (HEADER + f"camp,gather,camp,1,1\n{slip},travel,mine,1,0\nmine,dig,mine,1,5\n", 3, "slip for “camp”")
            for slip in ("cmap", "cap", "campp", "cump", "ca mp")
        ],
        (HEADER + "cmap,travel,camp,1,0\ncamp,gather,camp,1,1\n", 2, "slip for “camp”"),
        (HEADER + "大本营,采集,大本营,1,1\n大木营,远行,大本营,1,0\n", 3, "slip for “大本营”"),
        ((HEADER + "shop,sell,done,1,1.250\n" + SHOP).replace(",", ";"), 2, "“1.250” is ambiguous"),
        ((HEADER + "shop,sell,done,1,1.250\n" + SHOP).replace(",", "\t"), 2, "“1.250” is ambiguous"),
        (WITH_NOTES + "shop,sell,done,1,1,250\n" + SHOP, 2, "“1,250” may be one number"),
        (WITH_NOTES + "shop,sell,done,1,0,5\n" + SHOP, 2, "“0,5” may be one number"),
        (HEADER[:-1] + ",who\nshop,sell,done,1,1,250\nshop,keep,done,1,9,Ann\ndone\n", 2, "“1,250” may be"),
        (HEADER[:-1] + ",cost\nshop,sell,done,1,1,250,\n" + SHOP, 2, "“1,250” may be"),
        *[
            (HEADER + SHOP + row, 4, "not separated as those of the header")
            for row in (
                "shop，sell，done，1，100",
                "shop，sell，done，1，100,,,,",
                "shop,sell，done,1,100",
                "shop;sell;done;1;0,5",
                "shop\tsell\tdone\t1\t100",
                "shop sell done 1 100",
            )
        ],
    ],
)
def test_a_table_that_could_mean_two_things_is_refused(text, line, message):
    error = refusal(text)
    assert error.line == line and message in str(error)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ((HEADER + "shop,sell,done,1.000,1.250\n" + SHOP).replace(",", ";"), 1.25),
        ((HEADER + "shop,sell,done,1,1.125\n" + SHOP).replace(",", "\t"), 1.125),
        (HEADER[:-1] + ",cost\nshop,sell,done,1,2,250\n" + SHOP, 2),
        (WITH_NOTES + "shop,sell,done,1,2,250 a day\n" + SHOP, 2),
        (HEADER + SHOP + "shop2,buy,shop,1,0\nshop B,rent,shop,1,0\n", 1),
        (HEADER + SHOP + "ship,wait,shop,1,0\n", 1),
        (HEADER + "shop,sell,#2,1,0\n#1,go,#2,1,0\n#2,go,done,1,7\n" + SHOP, 7),
    ],
)
def test_tables_that_only_look_like_slips(text, value):
    assert solve(read_model(text, "m.csv"), 1).values["shop"] == value


def test_a_row_that_is_commented_out_is_left_out_and_reported():
    model = read_model(HEADER + "#shop,sell,done,1,100\n" + SHOP, "m.csv")
    assert model.states == ("shop", "done") and "left out: 2." in str(model.notes[0])


def test_a_state_that_no_row_leads_to_is_reported():
    (note,) = read_model(HEADER + "s1,stay,s1,1,1\ns11,go,s1,1,0\n", "m.csv").notes
    assert "No row leads to “s11”" in str(note)


def test_random_rewards_survive_reading_showing_and_export():
    text = HEADER + "s,pull,s,0.5,0\ns,pull,s,0.5,10\n"
    model = read_model(text, "m.csv")
    assert model.outcomes("s", "pull") == (("s", 0.5, 0), ("s", 0.5, 10)) and model.next_states("s", "pull") == {"s": 1}
    assert to_csv(model) == text and '["s", "pull", "s", "1/2", 10]' in to_toml(model)
    assert "<td>10</td>" in model._repr_html_()


def test_states_that_differ_only_in_case_may_be_meant():
    (note,) = read_model(CLEAN + "HALL,rest,hall,1,5\n", "m.csv").notes
    assert str(note) == "“hall” and “HALL” are read as two states."


def test_a_remark_below_the_table_is_reported():
    (note,) = read_model(CLEAN + "\nSource: my notes\n", "m.csv").notes
    assert "“Source: my notes” is read as a terminal state" in str(note)


def test_other_cells_settle_what_a_comma_means():
    table = HEADER.replace(",", ";") + "s;a;s;1;1,250\n"
    assert "ambiguous" in str(refusal(table))
    assert read_model(table + "s;b;s;1;0,5", "m.csv").expected_reward("s", "a") == 1.25
    assert "ambiguous" in str(refusal(table.replace("1,250", "1.250") + "s;b;s;1;0,5"))


@pytest.mark.parametrize(
    ("old", "new", "line", "column", "message"),
    [
        ("leave,outside", "leave,outsde", 4, 3, "Did you mean “outside”"),
        ("outside,,,,\n", "", 4, 3, "“outside” is not declared"),
        ("0.75", "0.7", 3, 4, "add up to 0.95"),
        ("0.75", "-0.75", 4, 4, "negative"),
        ("0.75", "0,75", 4, 6, "no heading"),
        ("0.75,3", "0.75,", 4, 5, "number is missing"),
        ("0.75,3", "0.75,lots", 4, 5, "“lots” is not a number"),
        ("0.75,3", "0.75,1e999999999", 4, 5, "size must be"),
        ("0.75,3", '0.75,"1,000"', 4, 5, "ambiguous"),
        *[
            ("1/4", date, 3, 4, "is a date")
            for date in ("4-Jan", "Jan-04", "1月4日", "2027/1/4", "01.04.2027", "01. Apr")
        ],
        ("1/4", "46391", 3, 4, "a date"),
        ("hall,leave,hall", ",leave,hall", 3, 1, "state is missing"),
        ("hall,leave,hall", "hall,,hall", 3, 2, "action is missing"),
        ("hall,leave,hall", "hall,leave,", 3, 3, "next state is missing"),
        ("outside,,,,", "outside\nhall", 6, 1, "declared terminal, but has actions"),
        ("hall,rest", '"hall,rest', 2, None, "does not end"),
        ("reward", "profit", 1, None, "“reward” is missing"),
        ("reward", "reward,Reward", 1, None, "appears twice"),
        (HEADER, "", 1, None, "no header"),
        (CLEAN, "", 1, None, "no header"),
        (CLEAN, HEADER, 1, None, "no outcomes"),
    ],
)
def test_table_errors_name_the_cell_and_the_cause(old, new, line, column, message):
    error = refusal(CLEAN.replace(old, new))
    assert (error.line, error.column) == (line, column) and message in str(error)


def test_encodings_are_named_and_never_guessed(tmp_path):
    path = tmp_path / "大厅.csv"
    for encoding in ("gbk", "utf-16", "utf-16-le"):
        path.write_text(CLEAN.replace("hall", "大厅"), encoding)
        with pytest.raises(InputError, match=r"not UTF-8(.|\n)*--encoding"):
            load(path)
        assert load(path, encoding=encoding).states == ("大厅", "outside")
    with pytest.raises(InputError, match="not an encoding"):
        load(path, encoding="klingon")
    path.write_bytes(b"PK\x03\x04\xff")
    with pytest.raises(InputError, match=r"must be a \.csv"):
        load(path)
    with pytest.raises(InputError, match=r"no such file(.|\n)*camp-mine"):
        load(tmp_path / "absent.csv")


def test_toml_details():
    model = read_model(
        'gamma = 0.123_456_789_012_345_678_9\nstart = { a = "1/3", b = "2/3" }\ntitle = "T"\nterminal = ["end"]\n'
        + OUTCOMES
        + '["b", "go", "end", 1, 0]]\n[costs.fuel]\ngo = 2\nb.go = 0.5\n[names.zh]\nfuel = "燃料"',
        "m.toml",
    )
    assert model.gamma == Fraction(1234567890123456789, 10**19)
    assert model.start == {"a": Fraction(1, 3), "b": Fraction(2, 3)}
    assert model.costs == {"fuel": {("a", "go"): 2, ("b", "go"): 0.5}}
    assert (model.title, model.names["zh"]["fuel"]) == ({"en": "T"}, "燃料")


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (OUTCOMES + "]\ngama = 0.9", 4, "Did you mean “gamma”"),
        (OUTCOMES + "]\ngamma = 1.5", 4, "between 0 and 1"),
        (OUTCOMES + "]\ngamma = 4/5", 4, "not valid TOML"),
        (OUTCOMES + "]\ngamma = nan", 4, "not a number"),
        (OUTCOMES + "]\nstart = 'b'", 4, "no state “b”"),
        (OUTCOMES + "]\nstart = { a = 0.5 }", 4, "add up to 1/2"),
        (OUTCOMES + "]\nterminal = 'a'", 4, "must be a list"),
        (OUTCOMES + "]\n[names.zh]\nx = 'y'", 4, "not a state, action or cost"),
        (OUTCOMES + "]\n[costs.fuel]\nfly = 1", 4, "no action “fly”"),
        (OUTCOMES + "]\ntitle = 3", 4, "must be a table"),
        (OUTCOMES + '["a", "b]", "c", 1, 0]]', 3, "“c” is not declared"),
        (OUTCOMES + '["a", "b", "a", 1]]', 3, "five parts"),
        (OUTCOMES + '["a", [["b"]], "a", 1, 0]]', 3, "not a name"),
        (OUTCOMES + '\n["a", "b", "a", 0.5, 0]]', 4, "add up to 0.5"),
        (OUTCOMES + '["a", "b", "a", true, 0]]', 3, "not a number"),
        (OUTCOMES + "]\n[grid]\nmap = '.G'", 1, "either"),
        ("", 1, "either"),
        ("[grid]\nmap = '.G'\nslipp = 0", 3, "Did you mean “slip”"),
        ("[grid]\nmap = '.G'\nslip = 3", 3, "between 0 and 1"),
        ("[grid]\nmap = '.G'\ngamma = 0.9", 3, "above the first"),
        ("[grid]\nmap = '.X'", 2, "symbol “X”"),
        ("a = " + "[" * 5000, 1, "not valid TOML"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_toml_errors_name_the_line_and_the_cause(text, line, message):
    error = refusal(text, "m.toml")
    assert error.line == line and message in str(error)


def test_toml_errors_name_the_part_of_an_outcome():
    assert refusal(OUTCOMES + '["a", "b", "a", 1, "much"]]', "m.toml").column == 5


def details(model):
    return list(contents(model).items()), model.gamma, model.start, model.costs, model.title, model.names, model.grid


@pytest.mark.parametrize("name", starter_paths())
def test_starters_read_back(name):
    model = load(name)
    assert details(read_model(to_toml(model), "m.toml")) == details(model)
    assert details(read_model(to_csv(model), "m.csv"))[0] == details(model)[0]


@seeded
@given(models(), st.text("=+-@'\",;\t\n\\/1a 营#[]\x7f😀", min_size=1, max_size=5).map(str.strip).filter(bool))
def test_any_names_read_back(model, name):
    rename = {"s0": name, "a": name}.get
    rows = [
        (rename(state, state), rename(action, action), rename(target, target), *numbers)
        for state, actions in contents(model).items()
        for action, outcomes in actions.items()
        for target, *numbers in outcomes
    ]
    extras = {"title": name, "names": {name: {name: name}}, "costs": {name: {name: "1/3"}}, "start": name}
    model = MDP.from_outcomes(rows, model.terminal, states=reversed([rename(s, s) for s in model.states]), **extras)
    assert details(read_model(to_toml(model), "m.toml")) == details(model)
    assert details(read_model(to_csv(model), "m.csv"))[0] == details(model)[0]


def test_csv_is_safe_in_a_spreadsheet():
    model = MDP.from_outcomes([("=1+1", "@a", "=1+1", "1/3", -2), ("=1+1", "@a", "1-2", "2/3", "-1/8")], ["1-2"])
    assert to_csv(model) == HEADER + "'=1+1,'@a,'=1+1,'1/3,-2\n'=1+1,'@a,'1-2,'2/3,-0.125\n'1-2,,,,\n"


SAT = np.array([[[1, 0], [0.25, 0.75], [0, 0]], [[0, 1], [0, 1], [0, 1]]])
PAID = np.array([[[0, 0], [-1, 3], [0, 0]], [[5, 5], [5, 5], [5, 5]]])
AST, AST_PAID = SAT.transpose(1, 0, 2), PAID.transpose(1, 0, 2)


@pytest.mark.parametrize(
    ("transitions", "rewards", "axes"),
    [
        (SAT, PAID, "sat"),
        (SAT.astype(np.float32), PAID.tolist(), "sat"),
        (np.vectorize(Fraction)(SAT), PAID.astype(str), "sat"),
        (scipy.sparse.csr_array(SAT.reshape(6, 2)), PAID, "sat"),
        (scipy.sparse.csc_matrix(SAT.reshape(6, 2)), scipy.sparse.csr_matrix(PAID.reshape(6, 2)), "sat"),
        (AST, AST_PAID, "ast"),
        (list(map(scipy.sparse.csr_matrix, AST)), list(map(scipy.sparse.csr_array, AST_PAID)), "ast"),
    ],
)
def test_array_layouts(transitions, rewards, axes):
    names = {"states": ["hall", "outside"], "actions": ["rest", "leave", "unused"], "terminal": ["outside"]}
    assert contents(from_arrays(transitions, rewards, axes=axes, **names)) == HALL


def test_a_model_does_not_change_with_its_arrays():
    transitions, rewards = scipy.sparse.csr_array(np.eye(2)), np.array([[1.0], [2.0]])
    model = from_arrays(transitions, rewards, axes="sat")
    transitions.data[:], transitions.indices[:], rewards[:] = 7, 0, 7
    assert model.outcomes("1", "0") == (("1", 1, 2),)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"axes": "ast"}, "does not fit the axes"),
        ({"axes": "tas"}, "not an order of axes"),
        ({"rewards": np.zeros((3, 2))}, "shape of the rewards"),
        ({"rewards": [np.nan, 0]}, "not a finite number"),
        ({"rewards": [np.inf, 0]}, "not a finite number"),
        ({"transitions": -SAT}, "outside"),
        ({"transitions": SAT * np.nan}, "outside"),
        ({"transitions": SAT * 0.9}, "add up to 0.9,"),
        ({"transitions": [[[1], [1, 0]]]}, "not a rectangular array"),
        ({"states": ["a", "a"]}, "different names"),
        ({"terminal": [2]}, "no state “2”"),
        ({"terminal": [False, True]}, "no state “False”"),
        ({"terminal": [0, 1]}, "no outcomes"),
    ],
)
def test_bad_arrays(changes, message):
    with pytest.raises(InputError, match=message):
        from_arrays(**{"transitions": SAT, "rewards": PAID, "axes": "sat"} | changes)


def test_an_environment_without_a_table():
    with pytest.raises(InputError, match="no table of transitions"):
        from_gymnasium(object())


def test_ditto_marks_do_not_swallow_a_row():
    assert refusal(HEADER.replace("reward", "reward,note") + 'a,x,a,1,1,"\na,y,a,1,5,"\n').line == 2


def test_what_is_masked_is_not_available():
    rewards = np.ma.masked_array([[1, 2]], [[0, 1]])
    assert solve(from_arrays(np.ones((1, 2, 1)), rewards, axes="sat"), 0).values[0] == 1


@pytest.mark.parametrize("row", [np.full(3, 1 / 3, np.float32), np.array([0.9, 0.1, 1 - 0.9 - 0.1])])
def test_arrays_may_be_off_in_their_last_bit(row):
    model = from_arrays(np.tile(row, (3, 1, 1)), [1, 1, 1], axes="sat")
    assert solve(model, 0.5, exact=False).values[0] == pytest.approx(2)
    assert any("The largest change was" in str(note) for note in model.notes)


def test_a_policy_may_be_a_list_or_hold_float_thirds():
    model = from_arrays(np.ones((1, 2, 1)), [[3, 6]], axes="sat")
    assert evaluate(model, 0, np.array([1])).values[0] == 6
    assert evaluate(model, 0, {0: {0: 1 / 3, 1: 2 / 3}}).values[0] == 5


def test_an_environment_keeps_its_start():
    assert solve(from_gymnasium(gymnasium.make("FrozenLake-v1")), 1).start_value == Fraction(14, 17)


def test_an_exported_map_follows_its_start_when_that_is_moved():
    text = to_toml(read_model('gamma = 0.9\n[grid]\nmap = "S..G"', "m.toml"))
    assert solve(read_model(text.replace("S . . G", ". . S G"), "m.toml")).start_value == 10


def test_a_key_that_has_slipped_under_a_heading_is_named():
    error = refusal('outcomes = [["a", "go", "b", 1, 0]]\n[costs.fuel]\ngo = 1\nterminal = ["b"]', "m.toml")
    assert (error.line, "does not belong under" in str(error)) == (4, True)


def test_a_terminal_state_may_differ_from_another_only_in_case():
    assert read_model(HEADER + "S,go,s,1,1\ns,,,,\n", "m.csv").terminal == {"s"}
