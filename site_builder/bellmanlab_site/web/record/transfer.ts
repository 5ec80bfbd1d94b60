// The record as text: to hand in, or to carry between browsers, the hosted site and the offline file.

import { saveFile } from "../page/dom.ts";
import { page, t } from "../page/page.ts";
import { type Entry, isEntry, isReader, plainly, type Reader } from "./rules.ts";

const FORMAT = "bellmanlab-record";
const VERSION = 3;
export const MAX_BYTES = 5_000_000;

export function recordText(indent?: number): string {
  const { record } = page;
  const { reader } = record;
  record.reader = reader; // Stores a new reader's id, so that a second hand-in is recognised.
  const file = { format: FORMAT, version: VERSION, course: record.course, reader, entries: record.entries };
  return JSON.stringify(file, null, indent);
}

export function exportRecord(): void {
  const { course, reader } = page.record;
  saveFile(`${[course, reader.student, reader.name, "record"].filter(Boolean).join("-")}.json`, recordText(1));
}

function disagree(one: Entry, other: Entry): boolean {
  const differ = one.option && other.option ? one.option !== other.option : one.answer !== other.answer;
  return differ && one.kind === "prediction" && other.kind === "prediction" && one.page === other.page &&
    one.question === other.question;
}

const called = ({ name, student }: Reader) => [name, student].filter(Boolean).join(", ");

/** Whether a record may be another person's. Numbers decide where both have one, then names, then the browser. */
function mayBeAnothers(here: Reader, there: Reader): boolean {
  if (here.student && there.student) return plainly(here.student) !== plainly(there.student);
  if (here.name && there.name) return plainly(here.name) !== plainly(there.name);
  return Boolean(called(here)) && here.id !== there.id;
}

/** Mail and chat programs add words round a pasted record. */
function parsed(text: string) {
  try {
    return text.length > MAX_BYTES ? null : JSON.parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
  } catch {
    return null;
  }
}

/** Add a record's answers to those here, and say what happened. Nothing is removed or overwritten. */
export async function importRecord(
  text: string,
  confirmed: (question: string, action: string) => Promise<boolean>,
): Promise<string> {
  const { record } = page;
  const read = parsed(text);
  if (read?.format === FORMAT && read.version > VERSION) {
    return t("This record comes from a newer version of the course. Nothing was changed.");
  }
  if (
    read?.format !== FORMAT || ![1, 2, VERSION].includes(read.version) || !isReader(read.reader) ||
    !Array.isArray(read.entries) || !read.entries.every(isEntry)
  ) {
    return t("This file is not a record, or it is damaged. Nothing was changed.");
  }
  if (read.course !== record.course) return t("This record belongs to another course. Nothing was changed.");
  const [here, there]: Reader[] = [record.reader, read.reader];
  const isOwn = !mayBeAnothers(here, there);
  if (!isOwn) {
    const question = t(
      "This record is that of @theirs, and the answers in this browser are those of @ours. Add it only if you are both. Otherwise export and erase these answers first.",
      { theirs: called(there) || t("someone who gave no name"), ours: called(here) },
    );
    if (!await confirmed(question, t("Add it to these answers"))) return t("Nothing was changed.");
  }
  const present = record.entries;
  const known = new Set(present.map((entry) => entry.id));
  const added = (read.entries as Entry[]).filter((entry) => !known.has(entry.id));
  const differing = present.filter((entry) => added.some((other) => disagree(entry, other))).length;
  if (!called(here)) record.reader = there;
  else if (isOwn) record.reader = { ...here, name: here.name || there.name, student: here.student || there.student };
  record.put(added);
  const summary = t("Answers added: @added. Already here: @known.", {
    added: added.length,
    known: read.entries.length - added.length,
  });
  const conflict = t("Predictions that differ: @count. Both answers are kept, and the earlier one counts.", {
    count: differing,
  });
  return differing ? `${summary} ${conflict}` : summary;
}
