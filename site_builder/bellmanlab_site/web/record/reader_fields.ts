// The fields for a student's number and name. A new number over some work is either its owner's or another's, so it is asked.

import { button, element, fill } from "../page/dom.ts";
import { page, t } from "../page/page.ts";
import { called, isSameNumber } from "./students.ts";

const HELD =
  "bl-predict, bl-exercise, bl-cell, [data-export], [data-copy], [data-paste], [data-record] [type=file], [data-record] [data-reset]";

/** Keep a form's fields for the name and the student number in step with the record. */
export function startReaderFields(form: HTMLElement): void {
  const { record, root, host, signal } = page;
  const number = form.querySelector<HTMLInputElement>("[name=student]")!;
  const name = form.querySelector<HTMLInputElement>("[name=reader]")!;
  const panel = form.querySelector<HTMLElement>("[data-who]")!;
  let { shelf } = record;
  /** The name under which the last answer was given. The next student may type theirs before their number. */
  let [lastName, lastCount] = [record.reader.name, record.entries.length];

  /** A name that is typed over work with no number may be the next student's. */
  const isNameAwaited = () => !lastName && Boolean(record.reader.student || !record.hasWork);

  function setAsking(isAsking: boolean): void {
    panel.hidden = !isAsking;
    // Until it is known who is here, nothing may be answered or exported in anybody's name.
    for (const each of root.querySelectorAll<HTMLElement>(HELD)) each.inert = isAsking;
  }

  function show(): void {
    if (shelf !== record.shelf) setAsking(false);
    if (shelf !== record.shelf || lastCount !== record.entries.length || isNameAwaited()) {
      if (document.activeElement !== name) lastName = record.reader.name;
      [shelf, lastCount] = [record.shelf, record.entries.length];
    }
    if (!panel.hidden) return;
    for (const [field, text = ""] of [[number, record.reader.student], [name, record.reader.name]] as const) {
      if (field.value.trim() !== text) field.value = text;
    }
  }

  function decide(isSame: boolean): void {
    const typed = { student: number.value.trim(), name: name.value.trim() };
    setAsking(false);
    if (isSame) {
      record.reader = { ...record.reader, ...typed };
    } else {
      const ownName = typed.name === lastName ? "" : typed.name;
      record.reader = { ...record.reader, name: lastName };
      record.changeStudent({ ...typed, name: ownName });
    }
    name.focus({ preventScroll: true });
  }

  function ask(): void {
    const student = called({ ...record.reader, name: lastName });
    const question = student
      ? t("The answers on this page belong to @student. Is that you?", { student })
      : t("The answers in this browser were given with no name or number. Are they yours?");
    const yes = record.reader.student ? t("Yes, I am correcting my number") : t("Yes, they are mine");
    fill(
      panel,
      element("p", {}, question),
      button(yes, () => decide(true), { "data-same-student": true }),
      button(t("No, I am another student"), () => decide(false), { "data-other-student": true }),
      element(
        "p",
        { class: "quiet" },
        t("Nothing is erased. Each student finds their answers again by typing their number."),
      ),
    );
    setAsking(true);
  }

  number.addEventListener("input", () => {
    const typed = number.value.trim();
    const isChanged = !isSameNumber(typed, record.reader.student);
    // A platform has a store for each student, and knows who is here.
    if (isChanged && !host.platform && record.hasWork) return ask();
    setAsking(false);
    record.reader = { ...record.reader, student: typed, name: name.value.trim() };
  });
  number.addEventListener("blur", () => {
    const { student } = record.reader;
    if (!number.value.trim()) return setAsking(false), show();
    const isKnown = student && record.students.find({ student }, record.shelf) !== undefined;
    if (panel.hidden && !record.hasWork && isKnown) record.changeStudent({ student });
  });
  name.addEventListener("input", () => panel.hidden && (record.reader = { ...record.reader, name: name.value.trim() }));
  name.addEventListener("blur", () => isNameAwaited() && (lastName = record.reader.name));
  root.addEventListener("click", ({ target }) => {
    if (!panel.hidden && !form.contains(target as Node)) panel.scrollIntoView({ block: "center" });
  });
  record.addEventListener("change", show, { signal });
  show();
}
