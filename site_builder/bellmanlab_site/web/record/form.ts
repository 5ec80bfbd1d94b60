// The form on which a reader names, exports, imports and erases their record.

import { forgetEdits } from "../code/edits.ts";
import { confirmed } from "../page/confirm.ts";
import { page, t } from "../page/page.ts";
import { importRecord, MAX_BYTES, recordText } from "./transfer.ts";

/** Keep a form's fields for the name and the student number in step with the record. */
export function startReaderFields(form: HTMLElement): void {
  const { record, signal } = page;
  for (const [name, key] of [["student", "student"], ["reader", "name"]] as const) {
    const field = form.querySelector<HTMLInputElement>(`[name=${name}]`)!;
    const show = () => {
      if (field.value.trim() !== (record.reader[key] ?? "")) field.value = record.reader[key] ?? "";
    };
    field.addEventListener("input", () => record.reader = { ...record.reader, [key]: field.value.trim() });
    record.addEventListener("change", show, { signal });
    show();
  }
}

export function startRecordForm(form: HTMLElement): void {
  const { record } = page;
  const status = form.querySelector("[role=status]")!;
  const picker = form.querySelector<HTMLInputElement>("[type=file]")!;
  const box = form.querySelector("textarea")!;
  const on = (name: string, act: () => Promise<string>) =>
    form.querySelector(`[data-${name}]`)?.addEventListener("click", async () => status.textContent = await act());
  startReaderFields(form);
  picker.addEventListener("change", async () => {
    const file = picker.files?.[0];
    if (file) status.textContent = await importRecord(await file.slice(0, MAX_BYTES + 1).text(), confirmed);
    picker.value = "";
  });
  on("copy", async () => {
    box.value = recordText();
    box.select();
    try {
      await navigator.clipboard.writeText(box.value);
      return t("Copied. Paste it into a message or a note.");
    } catch {
      return t("Your record is selected in the box. Copy it from there."); // WeChat and frames refuse the clipboard.
    }
  });
  on("paste", () => importRecord(box.value, confirmed));
  on("reset", async () => {
    const question = t("Erase all your answers in this course? Export them first if you want to keep them.");
    if (!await confirmed(question, t("Erase my answers"))) return t("Nothing was changed.");
    record.erase(record.entries);
    forgetEdits();
    box.value = "";
    return t("Your answers were erased.");
  });
}
