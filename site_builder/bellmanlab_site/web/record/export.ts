// Making the file. Whatever would cost the student marks is said first.

import { confirmed } from "../page/confirm.ts";
import { saveFile } from "../page/dom.ts";
import { page, t } from "../page/page.ts";
import { draftsForExport, saveDrafts } from "./drafts.ts";
import { hasHandIn, recordText } from "./transfer.ts";

const readings = new Set<Promise<unknown>>();

/** Have the export wait until the engine has said whether it can read an answer. */
export function exportAfter(reading: Promise<unknown>): void {
  readings.add(reading);
  reading.finally(() => readings.delete(reading));
}

/** The record's text, unless the student is warned of something in it and goes back to mend that. */
export async function checkedRecordText(indent?: number): Promise<string | undefined> {
  const { record, host, root } = page;
  saveDrafts(record);
  if (host.engine.status === "ready") await Promise.allSettled(readings);
  const lacksNumber = !record.reader.student && (hasHandIn(record) || root.querySelector("[data-hand-in]"));
  const warnings = [
    ...lacksNumber
      ? [t("You have not given your student number, so your teacher may not know whose file this is.")]
      : [],
    ...draftsForExport(record).map(({ entry }) =>
      t("Your answer “@answer” cannot be read, and so cannot earn points.", { answer: entry.answer })
    ),
  ];
  if (warnings.length && !await confirmed(warnings, t("Export it as it is"))) return undefined;
  return recordText(record, indent);
}

export async function exportRecord(): Promise<void> {
  const text = await checkedRecordText(1);
  const { course, reader } = page.record;
  if (text) saveFile(`${[course, reader.student, reader.name, "record"].filter(Boolean).join("-")}.json`, text);
}
