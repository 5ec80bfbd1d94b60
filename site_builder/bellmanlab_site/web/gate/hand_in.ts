// A lesson that is handed in: who the student is, and what they have saved.

import { page, t } from "../page/page.ts";
import { questionOf } from "./gate.ts";

export function startStudent(form: HTMLElement): void {
  const { record, signal } = page;
  for (const [name, field] of [["student", "student"], ["reader", "name"]] as const) {
    const input = form.querySelector<HTMLInputElement>(`[name=${name}]`)!;
    const show = () => {
      if (input.value.trim() !== (record.reader[field] ?? "")) input.value = record.reader[field] ?? "";
    };
    input.addEventListener("input", () => record.reader = { ...record.reader, [field]: input.value.trim() });
    record.addEventListener("change", show, { signal });
    show();
  }
}

export function startHandIn(holder: HTMLElement): void {
  const { record, root, signal } = page;
  const status = holder.querySelector("[role=status]")!;
  const show = () => {
    const questions = [...root.querySelectorAll<HTMLElement>("[data-question]")].map(questionOf);
    const counts = { saved: questions.filter((question) => record.counted(question)).length, count: questions.length };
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
