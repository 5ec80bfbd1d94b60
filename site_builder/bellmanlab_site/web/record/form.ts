// The form on which a reader names, exports, imports and erases their record.

import { forgetEdits } from "../code/edits.ts";
import { chosen, confirmed } from "../page/confirm.ts";
import { button, element, fill } from "../page/dom.ts";
import { page, t } from "../page/page.ts";
import { checkedRecordText } from "./export.ts";
import { startReaderFields } from "./reader_fields.ts";
import { called } from "./students.ts";
import { type AskWhose, importRecord, MAX_BYTES } from "./transfer.ts";

const askWhose: AskWhose = (here, there, mayBeSame) => {
  const [ours, theirs] = [here, there].map((reader) => called(reader) || t("someone who gave no name"));
  const facts = t("This record is that of @theirs, and the answers in this browser are those of @ours.", {
    theirs,
    ours,
  });
  const apart = { class: "primary", "data-confirm": true, "data-other-student": true };
  return chosen<"same" | "other">([facts], {
    ...mayBeSame && { same: [t("Both are mine: put them together"), { "data-same-student": true }] },
    // A platform has a store for each student, and would take another's answers for this one's.
    ...!page.host.platform && { other: [t("Open it, and keep the two apart"), apart] },
  });
};

async function imported(text: string): Promise<string> {
  const result = await importRecord(page.record, text, askWhose);
  if (typeof result === "string") {
    return {
      "damaged": t("This file is not a record, or it is damaged. Nothing was changed."),
      "newer": t("This record comes from a newer version of the course. Nothing was changed."),
      "another course": t("This record belongs to another course. Nothing was changed."),
      "cancelled": t("Nothing was changed."),
    }[result];
  }
  const count = result.differingPredictions;
  const conflict = t("Predictions that differ: @count. Both answers are kept, and the earlier one counts.", { count });
  return [t("Answers added: @added. Already here: @known.", result), ...count ? [conflict] : []].join(" ");
}

/** List the other students who have work in this browser. One who gave no number has no other way back to theirs. */
function showOthers(holder: HTMLElement): void {
  const { record } = page;
  const others = record.students.others(record.shelf).map(({ shelf, reader }) =>
    button(called(reader) || t("someone who gave no name"), () => record.open(shelf))
  );
  holder.hidden = !others.length;
  fill(
    holder,
    element("p", {}, t("Others have answers in this browser too. If you are one of them, choose yourself.")),
    ...others,
  );
}

export function startRecordForm(form: HTMLElement): void {
  const { record, signal } = page;
  const status = form.querySelector("[role=status]")!;
  const picker = form.querySelector<HTMLInputElement>("[type=file]")!;
  const box = form.querySelector("textarea")!;
  const on = (name: string, act: () => Promise<string>) =>
    form.querySelector(`[data-${name}]`)?.addEventListener("click", async () => status.textContent = await act());
  startReaderFields(form);
  const others = form.querySelector<HTMLElement>("[data-others]")!;
  record.addEventListener("change", () => showOthers(others), { signal });
  showOthers(others);
  picker.addEventListener("change", async () => {
    const file = picker.files?.[0];
    if (file) status.textContent = await imported(await file.slice(0, MAX_BYTES + 1).text());
    picker.value = "";
  });
  on("copy", async () => {
    box.value = await checkedRecordText() ?? "";
    if (!box.value) return "";
    box.select();
    try {
      await navigator.clipboard.writeText(box.value);
      return t("Copied. Paste it into a message or a note.");
    } catch {
      return t("Your record is selected in the box. Copy it from there."); // WeChat and frames refuse the clipboard.
    }
  });
  on("paste", () => imported(box.value));
  on("reset", async () => {
    const question = t("Erase all your answers in this course? Export them first if you want to keep them.");
    if (!await confirmed(question, t("Erase my answers"))) return t("Nothing was changed.");
    record.erase(record.entries);
    forgetEdits();
    box.value = "";
    return t("Your answers were erased.");
  });
}
