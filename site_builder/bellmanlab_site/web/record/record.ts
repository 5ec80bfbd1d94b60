// A reader's answers. Each is stored under its own key and never rewritten by another, so tabs cannot clash.
// docs/records.md describes the format.

import type { Store } from "../shell/store.ts";
import {
  answersVersion,
  byTime,
  countedAmong,
  type Entry,
  isEntry,
  isReader,
  type Question,
  type Reader,
} from "./rules.ts";

/** An entry's answer as the page's box holds it: an option may have moved. */
export function answerNow(entry: Entry, { versions: [{ options }] }: Question): string {
  return entry.option && options ? String(options.indexOf(entry.option)) : entry.answer;
}

/** The name of the note that holds an answer while it is being written. */
export function draftOf({ page, id, revision, versions }: Question): unknown[] {
  return ["draft", page, id, revision, versions[0]];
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
    return this.#ownEntries(question).filter((entry) =>
      question.versions.some((version) => answersVersion(entry, kind, question, version))
    );
  }

  /** The first commit is the one that counts. */
  prediction(question: Question): Entry | undefined {
    return this.counted("prediction", question);
  }

  /** The answer that earns a question's points. */
  counted(kind: Entry["kind"], question: Question): Entry | undefined {
    return countedAmong(this.answers(kind, question), question);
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
    const items = this.store.keys(`${this.#prefix}entry/`).map((key) => this.store.json(key));
    this.entries = items.filter(isEntry).sort(byTime);
    this.dispatchEvent(new Event("change"));
  }
}
