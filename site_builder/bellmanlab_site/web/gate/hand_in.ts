// A lesson that is handed in: what the student has saved.

import { page, t } from "../page/page.ts";
import { questionOf } from "./gate.ts";

export function startHandIn(holder: HTMLElement): void {
  const { record, root, signal } = page;
  const status = holder.querySelector("[role=status]")!;
  const show = () => {
    const holders = [...root.querySelectorAll<HTMLElement>("[data-question]")];
    const isSaved = (each: HTMLElement) =>
      record.counted(each.matches("bl-predict") ? "prediction" : "attempt", questionOf(each));
    const counts = { saved: holders.filter(isSaved).length, count: holders.length };
    const missing = record.reader.student ? "" : t("You have not given your student number.");
    status.textContent = `${t("Answers saved: @saved of @count.", counts)} ${missing}`.trim();
  };
  // Before the file is made: an answer that was typed and not saved belongs in it.
  root.addEventListener("click", ({ target }) => {
    if (!(target as HTMLElement).closest("[data-export], [data-copy]")) return;
    root.querySelectorAll<HTMLElement>("[data-unsubmitted] [data-check]").forEach((save) => save.click());
  }, { capture: true });
  record.addEventListener("change", show, { signal });
  root.addEventListener("variant", show);
  show();
}
