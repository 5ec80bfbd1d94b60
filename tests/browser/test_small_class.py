"""A small class slips its way through a homework in the page, and the teacher settles what is left in doubt."""

from bellmanlab_site.report.write import write_report
from tests.browser.test_shared_computer import ADA, BO, FILES, TYPO, export, give_number
from tests.support.homework_course import HOMEWORK
from tests.support.records import table, totals

CY, DI = "20270003", "20270004"


def test_every_mark_is_right_or_blank_and_the_teacher_can_settle_it(visit, small_site, write_course, tmp_path):
    (folder := tmp_path / "in").mkdir()
    site = small_site("shared-computer", FILES)

    def sit_down(reader, number, name, who=None):
        give_number(reader, number, who)
        reader.page.locator("[name=reader]").fill(name)

    with visit(site, python=False) as library:
        sit_down(library.open("en/hw"), ADA, "Ada")
        library.submit("shown", "728")
        (folder / "ada-early.json").write_bytes(export(library))
        give_number(library, TYPO, "same")
        library.submit("shown", "1")
        give_number(library, ADA, "same")
        library.submit("derived", "5")
        (folder / "ada.json").write_bytes(export(library))
        sit_down(library, BO, "Bo", "other")
        library.page.locator("#why textarea").fill("Bo's essay")
        (folder / "bo.json").write_bytes(export(library))
        sit_down(library.start_again("en/hw"), ADA, "Cy")  # at a computer of his own, with a classmate's number
        library.submit("shown", "728")
        (folder / "cy.json").write_bytes(export(library))

    # The teacher renames a variable.
    edited = HOMEWORK.replace('"n"', '"m"').replace("`n`", "`m`").replace("7 * n", "7 * m")
    assert edited != HOMEWORK
    course, out = write_course(FILES | {"hw.en.md": edited, "hw.zh.md": edited}), tmp_path / "report"
    (listed := tmp_path / "class.csv").write_text(f"{ADA},Ada\n{BO},Bo\n{CY},Cy\n{DI},Di")
    told = write_report([folder], course, out, lessons=["hw"], class_list=listed)
    assert totals(out) == {ADA: "", BO: "0"}
    assert f"in/cy.json has the name that the class list gives to {CY} Cy" in told
    assert [(row["student"], row["answer"]) for row in table(out / "to-read.csv")] == [(f"{BO} Bo", "Bo's essay")]
    (who := tmp_path / "who.csv").write_text(f"file,student_id\ncy.json,{CY}")
    write_report([folder], course, out, lessons=["hw"], class_list=listed, who=who)
    assert totals(out) == {ADA: "2", BO: "0", CY: "1"}
