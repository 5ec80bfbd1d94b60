// The rules of the record. The page needs them before Python has started, so `report/rules.py` has them too, and both
// pass the cases in tests/reference/record-rules.json. docs/records.md gives them in words.

export const UNSURE = "unsure";

export interface Entry {
  id: string;
  kind: "prediction" | "attempt";
  page: string;
  question: string;
  /** What was typed; or "unsure"; or the place, counted from 0, that the chosen option had at the time. */
  answer: string;
  at: string;
  /** The digest of the question's answer and options. What a hand-in saved has none. */
  key?: string;
  /** The digest of the chosen option's key. */
  option?: string;
  revision?: string;
  /** The variant's names and their exact values. */
  variant?: Record<string, string>;
  /** Format 1 had this digest of the question's wording in place of the four fields above. */
  wording?: string;
  correct?: boolean;
  /** The engine has not yet seen whether the answer can be read. */
  unread?: boolean;
}

export interface Reader {
  id: string;
  name: string;
  /** The student number, as typed. */
  student?: string;
}

/** One variant of a question. Any options, values and place fit one that leaves them out, but no key does. */
export interface Version {
  key?: string;
  options?: string[];
  variant?: Record<string, string>;
  place?: number;
}

export interface Question {
  page: string;
  id: string;
  kind: string;
  points: number;
  revision: string;
  handIn: boolean;
  /** The variant on screen; or, where progress is counted, all of them. */
  versions: Version[];
}

const MOMENT = /^(\d{4}-\d\d-\d\d)[T ]([01]\d|2[0-3]):\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:?\d\d)$/;

const isText = (value: unknown) => typeof value === "string";

/** `Date.parse` alone guesses at words and zones, and takes 30 February for a day in March. */
function isMoment(text: string): boolean {
  const day = MOMENT.exec(text)?.[1];
  return Boolean(day && !Number.isNaN(Date.parse(text)) && new Date(day).toJSON().startsWith(day));
}

export function isEntry(value: unknown): value is Entry {
  const entry = value as Entry | null;
  const variant = entry?.variant ?? {};
  return (entry?.kind === "prediction" || entry?.kind === "attempt") &&
    [entry.id, entry.page, entry.question, entry.answer, entry.at].every(isText) && isMoment(entry.at) &&
    [entry.key, entry.option, entry.revision, entry.wording].every((field) => isText(field ?? "")) &&
    typeof variant === "object" && !Array.isArray(variant) && Object.values(variant).every(isText);
}

export function isReader(value: unknown): value is Reader {
  const reader = value as Reader | null;
  return [reader?.id, reader?.name, reader?.student ?? ""].every(isText);
}

/** Sorts entries, oldest first. */
export function byTime(one: Entry, other: Entry): number {
  return Date.parse(one.at) - Date.parse(other.at) || (one.id < other.id ? -1 : 1);
}

/** Whether a hand-in saved this answer, with no key at hand. */
export function wasHandedIn({ key, wording }: Pick<Entry, "key" | "wording">): boolean {
  return !key && !wording;
}

/** Whether every value that an entry notes is this variant's. A name that the variant lacks decides nothing. */
function fitsVariant(entry: Entry, { variant, place }: Version): boolean {
  const values = new Map(Object.entries(variant ?? {}));
  if (place !== undefined) values.set("#", String(place));
  return Object.entries(entry.variant ?? {}).every(([name, value]) => (values.get(name) ?? value) === value);
}

/** Whether an entry answers one variant of a question as it is asked now. `kind` is the kind of entry that it takes. */
export function answersVersion(entry: Entry, kind: Entry["kind"], question: Question, version: Version): boolean {
  const sameQuestion = entry.kind === kind && (entry.revision ?? "") === question.revision;
  const sameKey = wasHandedIn(entry) || (entry.key && entry.key === version.key);
  // What a hand-in saved before it had variants says nothing of them, and answers the first.
  const sameVariant = entry.variant ? fitsVariant(entry, version) : entry.key || !version.place;
  const isOffered = entry.option
    ? question.kind === "choice" && (version.options?.includes(entry.option) ?? true)
    : question.kind !== "choice" || (kind === "prediction" && entry.answer === UNSURE);
  return Boolean(sameQuestion && sameKey && sameVariant && isOffered);
}

/** Of a question's readable answers, oldest first, the one that earns its points. */
export function countedAmong<Answer extends Pick<Entry, "kind" | "key" | "wording">>(
  answers: Answer[],
  question: Question,
): Answer | undefined {
  if (answers[0]?.kind === "prediction") return answers[0];
  return answers.findLast(wasHandedIn) ?? answers.at(question.handIn || question.kind === "free_text" ? -1 : 0);
}

/** A student number or a name, without what differs between two typings of it: width, case and spaces. */
export function plainly(typed: string): string {
  return typed.normalize("NFKC").toUpperCase().replace(/\s/g, "");
}

/** The place of a student's variant in the author's list. */
export function ownVariant(owner: string, lesson: string, exercise: string, count: number): number {
  let state = 1;
  for (const byte of new TextEncoder().encode(`${plainly(owner)}/${lesson}/${exercise}/`)) {
    state = Math.imul(state ^ byte, 0x85ebca6b);
    state ^= state >>> 15;
  }
  return (state >>> 0) % count;
}
