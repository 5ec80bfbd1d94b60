// The record as text: to hand in, or to carry between browsers, the hosted site and the offline file. No DOM is needed.

import { draftsForExport, saveDrafts } from "./drafts.ts";
import type { ReaderRecord } from "./record.ts";
import { type Entry, isEntry, isReader, plainly, type Reader, wasHandedIn } from "./rules.ts";
import { called, isSameNumber } from "./students.ts";

const FORMAT = "bellmanlab-record";
const VERSION = 3;
export const MAX_BYTES = 5_000_000;

/** The present student's record. What they have typed and not saved is saved first, and so is in it. */
export function recordText(record: ReaderRecord, indent?: number): string {
  const { reader } = record;
  record.reader = reader; // Stores a new reader's id, so that a second hand-in is recognised.
  saveDrafts(record);
  // An answer that cannot be read counts for nothing, but the teacher should see it.
  const entries = [...record.entries, ...draftsForExport(record).map(({ entry }) => entry)];
  return JSON.stringify({ format: FORMAT, version: VERSION, course: record.course, reader, entries }, null, indent);
}

/** Whether the present student has answered anything in a hand-in. */
export function hasHandIn(record: ReaderRecord): boolean {
  return [...record.entries, ...draftsForExport(record).map(({ entry }) => entry)].some(wasHandedIn);
}

function disagree(one: Entry, other: Entry): boolean {
  const differ = one.option && other.option ? one.option !== other.option : one.answer !== other.answer;
  return differ && one.kind === "prediction" && other.kind === "prediction" && one.page === other.page &&
    one.question === other.question;
}

/** Whose a record is: the present student's, another's, or that of someone whom only the student can place. */
function whose(record: ReaderRecord, there: Reader, version: number): "same" | "other" | "unknown" {
  const here = record.reader;
  // Before format 3, two students at one browser had the same id.
  if (here.id === there.id && (version >= 3 || !called(there))) return "same";
  const names = here.name && there.name ? plainly(here.name) === plainly(there.name) : undefined;
  if (here.student && there.student) {
    return !isSameNumber(here.student, there.student) ? "other" : names === false ? "unknown" : "same";
  }
  if (record.students.find(there, record.shelf) !== undefined) return "other";
  return names || (!called(here) && !record.hasWork) ? "same" : "unknown";
}

/** Mail and chat programs add words round a pasted record. */
function parsed(text: string) {
  try {
    return text.length > MAX_BYTES ? null : JSON.parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
  } catch {
    return null;
  }
}

/** Asks whether a record is the present student's, if it `mayBeSame`, or is to be opened as another student's. */
export type AskWhose = (here: Reader, there: Reader, mayBeSame: boolean) => Promise<"same" | "other" | undefined>;

export type Imported =
  | { added: number; known: number; differingPredictions: number }
  | "damaged"
  | "newer"
  | "another course"
  | "cancelled";

/** Add a record's answers to those of the student whose they are. Nothing is removed or overwritten. */
export async function importRecord(record: ReaderRecord, text: string, ask: AskWhose): Promise<Imported> {
  const read = parsed(text);
  if (read?.format === FORMAT && read.version > VERSION) return "newer";
  if (
    read?.format !== FORMAT || ![1, 2, VERSION].includes(read.version) || !isReader(read.reader) ||
    !Array.isArray(read.entries) || !read.entries.every(isEntry)
  ) return "damaged";
  if (read.course !== record.course) return "another course";
  const [there, { shelf }] = [read.reader as Reader, record];
  const guess = whose(record, there, read.version);
  const choice = guess === "same" ? guess : await ask(record.reader, there, guess === "unknown");
  if (!choice || record.shelf !== shelf) return "cancelled"; // Another tab may have changed the student meanwhile.
  if (choice === "other") record.changeStudent(there);
  const here = record.reader;
  record.reader = called(here)
    ? { ...here, name: here.name || there.name, student: here.student || there.student }
    : there;
  const present = record.entries;
  const known = new Set(present.map((entry) => entry.id));
  const added = (read.entries as Entry[]).filter((entry) => !known.has(entry.id));
  const differingPredictions = present.filter((entry) => added.some((other) => disagree(entry, other))).length;
  record.put(added);
  return { added: added.length, known: read.entries.length - added.length, differingPredictions };
}
