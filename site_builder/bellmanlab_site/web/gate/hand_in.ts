// A lesson that is handed in: what the student's file will hold.

import { element, fill } from "../page/dom.ts";
import { page, t } from "../page/page.ts";
import { boxOf } from "../record/drafts.ts";
import { called } from "../record/students.ts";
import { questionOf } from "./gate.ts";

/** Where one question stands, in words, unless it is simply saved. */
function standing(holder: HTMLElement): { isSaved: boolean; words: string } {
  const kind = holder.matches("bl-predict") ? "prediction" : "attempt";
  const { text, saved, draft, isForOtherNumbers } = boxOf(page.record, kind, questionOf(holder));
  const words = draft?.isUnreadable
    ? saved ? t("cannot be read, so the answer that you saved before it counts") : t("cannot be read")
    : isForOtherNumbers
    ? t("answered for other numbers than it now shows")
    : !text || (kind === "prediction" && !saved)
    ? t("not answered")
    : draft
    ? t("not saved yet, and will be saved when you export")
    : "";
  return { isSaved: Boolean(saved), words };
}

/** Such as "Exercise 2", with the part's place if there are several. */
function titleOf(holder: HTMLElement): string {
  const whole = holder.closest<HTMLElement>("[data-title]")!;
  const parts = [...whole.querySelectorAll("form[data-question]")];
  return whole.dataset.title + (parts.length > 1 ? ` (${parts.indexOf(holder) + 1})` : "");
}

export function startHandIn(holder: HTMLElement): void {
  const { record, root, signal } = page;
  const status = holder.querySelector("[role=status]")!;
  const show = () => {
    const all = [...root.querySelectorAll<HTMLElement>("[data-question]")].map((each) => ({ each, ...standing(each) }));
    const counts = { saved: all.filter(({ isSaved }) => isSaved).length, count: all.length };
    const whose = record.reader.student
      ? t("The file will hold the answers of @student.", { student: called(record.reader) })
      : t("You have not given your student number.");
    const words = `${t("Answers saved: @saved of @count.", counts)} ${whose}`;
    if (status.textContent !== words) status.textContent = words;
    const lines = all.filter(({ words }) => words).map(({ each, words }) => {
      const link = element("a", { href: "#", "data-anchor": each.closest("[id]")!.id }, titleOf(each));
      return element("li", {}, link, t(": @standing", { standing: words }));
    });
    const list = holder.querySelector("ul")!;
    if (list.textContent !== lines.map((line) => line.textContent).join("")) fill(list, ...lines);
  };
  record.addEventListener("change", show, { signal });
  for (const event of ["variant", "input"]) root.addEventListener(event, show);
  show();
}
