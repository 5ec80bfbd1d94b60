// A reader's answers. Each is stored under its own key and never rewritten by another, so tabs cannot clash.
// docs/records.md describes the format, and `report/matching.py` applies the same rules to a record handed in.

import type { Store } from "../shell/store.ts";

export const FORMAT = "bellmanlab-record";
export const VERSION = 2;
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

/** One variant of a question. */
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
  /** What each wording in format 1 stood for. */
  earlier?: Record<string, Version>;
}

export interface Reader {
  id: string;
  name: string;
  /** The student number, as typed. */
  student?: string;
}

const isText = (value: unknown) => typeof value === "string";

export function isEntry(value: unknown): value is Entry {
  const entry = value as Entry | null;
  return (entry?.kind === "prediction" || entry?.kind === "attempt") &&
    [entry.id, entry.page, entry.question, entry.answer, entry.at].every(isText) &&
    [entry.key, entry.option, entry.revision, entry.wording].every((field) => isText(field ?? "")) &&
    typeof (entry.variant ?? {}) === "object" && Object.values(entry.variant ?? {}).every(isText) &&
    !Number.isNaN(Date.parse(entry.at));
}

export function isReader(value: unknown): value is Reader {
  const reader = value as Reader | null;
  return [reader?.id, reader?.name, reader?.student ?? ""].every(isText);
}

/** Whether a hand-in saved this answer, with no key at hand. */
function wasHandedIn(entry: Entry): boolean {
  return !entry.key && !entry.wording;
}

/** An entry of format 1 with the fields that format 2 adds, if its wording is known. */
function upgraded(entry: Entry, question: Question): Entry {
  const asked = !entry.key && entry.wording && question.earlier?.[entry.wording];
  return asked ? { ...entry, key: asked.key, option: asked.options?.[Number(entry.answer)] } : entry;
}

function answersVersion(entry: Entry, version: Version, question: Question): boolean {
  const parameters: Record<string, string> = { ...version.variant, "#": String(version.place) };
  const sameVariant = entry.variant
    ? Object.entries(entry.variant).every(([name, value]) => !version.variant || (parameters[name] ?? value) === value)
    : entry.key || !version.place;
  const isOffered = question.kind === "choice"
    ? entry.answer === UNSURE || (entry.option && (version.options?.includes(entry.option) ?? true))
    : !entry.option;
  const sameKey = wasHandedIn(entry) || (entry.key && entry.key === version.key);
  return Boolean(sameKey && sameVariant && isOffered) && (entry.revision ?? "") === question.revision;
}

/** An entry's answer as the page's box holds it: an option may have moved. */
export function answerNow(entry: Entry, { versions: [{ options }] }: Question): string {
  return entry.option && options ? String(options.indexOf(entry.option)) : entry.answer;
}

/** The name of the note that holds an answer while it is being written. */
export function draftOf({ page, id, revision, versions }: Question): unknown[] {
  return ["draft", page, id, revision, versions[0]];
}

/** A student number or a name, without what differs between two typings of it: width, case and spaces. */
export function plainly(typed: string): string {
  return typed.normalize("NFKC").toUpperCase().replace(/\s/g, "");
}

function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join("");
}

/** Fires `change` when this tab or another alters it. */
export class ReaderRecord extends EventTarget {
  /** Oldest first. */
  entries: Entry[] = [];
  #prefix: string;
  #notes: string;

  constructor(readonly course: string, private readonly store: Store) {
    super();
    // Both formats lie under the same keys, since format 2 only adds fields.
    this.#prefix = `bellmanlab/1/${encodeURIComponent(course)}/`;
    this.#notes = `bellmanlab-notes/1/${encodeURIComponent(course)}/`;
    store.addEventListener("change", () => this.#reload());
    this.#reload();
  }

  get isSaved(): boolean {
    return this.store.isSaved(this.#prefix);
  }

  get reader(): Reader {
    const stored = this.store.json(`${this.#prefix}reader`);
    return isReader(stored) ? stored : { id: newId(), name: "" };
  }

  set reader(reader: Reader) {
    this.#write([["reader", reader]]);
  }

  /** What the reader's variants follow from. A new reader's id is stored here, so that they stay the same. */
  get owner(): string {
    const { reader } = this;
    // Until a reader is stored, each reading of `this.reader` makes up another id.
    if (reader.id !== this.reader.id) this.store.set(`${this.#prefix}reader`, JSON.stringify(reader));
    return reader.student?.trim() || reader.id;
  }

  /** The answers that count for a question as it is asked now, oldest first. */
  answers(kind: Entry["kind"], question: Question): Entry[] {
    return this.#ownEntries(question).map((entry) => upgraded(entry, question)).filter((entry) =>
      entry.kind === kind && question.versions.some((version) => answersVersion(entry, version, question))
    );
  }

  /** The first commit is the one that counts. */
  prediction(question: Question): Entry | undefined {
    return this.answers("prediction", question)[0];
  }

  /** The answer that earns a question's points: the last that a hand-in saved, or else the first. */
  counted(question: Question): Entry | undefined {
    const attempts = this.answers("attempt", question);
    return this.prediction(question) ?? attempts.findLast(wasHandedIn) ?? attempts[0];
  }

  add(kind: Entry["kind"], question: Question, answer: string): Entry {
    const { page, id, revision, versions: [{ key, options, variant }] } = question;
    // The order of answers decides which counts, so it must not suffer from a clock that is set back.
    const latest = Date.parse(this.#ownEntries(question).at(-1)?.at ?? "") || 0;
    const at = new Date(Math.max(Date.now(), latest + 1)).toISOString();
    const asked = { key, option: options?.[Number(answer)], revision: revision || undefined, variant };
    const entry = { id: newId(), kind, page, question: id, ...asked, answer, at, unread: true };
    this.put([entry]);
    return entry;
  }

  put(entries: Entry[]): void {
    this.#write(entries.map((entry) => [`entry/${entry.id}`, entry]));
  }

  /** Note that an answer could be read, and whether it is right, if that is known. */
  mark(entry: Entry, correct: boolean | undefined): void {
    const stored = this.entries.find(({ id }) => id === entry.id);
    if (stored && (stored.unread || stored.correct !== correct)) this.put([{ ...entry, correct, unread: undefined }]);
  }

  /** Store what a question's answers of format 1 stood for, so that they outlast its present wording. */
  upgrade(question: Question): void {
    const own = this.#ownEntries(question);
    const changed = own.map((entry) => upgraded(entry, question)).filter((entry) => !own.includes(entry));
    if (changed.length) this.put(changed);
  }

  remove(entries: Entry[]): void {
    this.#write(entries.map((entry) => [`entry/${entry.id}`, undefined]));
  }

  /** The next person at this browser is a new reader. */
  erase(entries: Entry[]): void {
    for (const key of this.store.keys(this.#notes)) this.store.set(key, undefined);
    this.remove(entries);
    this.#write([["reader", undefined]]);
  }

  /** A note is what the page remembers beside the answers, such as a draft or an open hint. It is not exported. */
  note<Value>(name: unknown[]): Value | undefined {
    return this.store.json(this.#notes + JSON.stringify(name));
  }

  setNote(name: unknown[], value: unknown): void {
    this.store.set(this.#notes + JSON.stringify(name), JSON.stringify(value));
  }

  #ownEntries({ page, id }: Question): Entry[] {
    return this.entries.filter((entry) => entry.page === page && entry.question === id);
  }

  #write(changes: [string, unknown][]): void {
    for (const [name, value] of changes) this.store.set(this.#prefix + name, JSON.stringify(value));
    this.#reload();
  }

  /** A damaged item is passed over and left in place. The others still count. */
  #reload(): void {
    const earlier = (one: Entry, other: Entry) =>
      Date.parse(one.at) - Date.parse(other.at) || (one.id < other.id ? -1 : 1);
    const items = this.store.keys(`${this.#prefix}entry/`).map((key) => this.store.json(key));
    this.entries = items.filter(isEntry).sort(earlier);
    this.dispatchEvent(new Event("change"));
  }
}
