// A reader's answers. Each is stored under its own key and never rewritten by another, so tabs cannot clash.
// docs/records.md describes the format.

import type { Store } from "../shell/store.ts";
import {
  answeredVersions,
  countedAmong,
  type Entry,
  inOrder,
  isEntry,
  isReader,
  optionPlace,
  ownVariant,
  plainly,
  type Question,
  type Reader,
  turnsAfter,
  type Version,
  wasHandedIn,
} from "./rules.ts";

/** An entry's answer as the page's box holds it: an option may have moved. */
export function answerNow(entry: Entry, question: Question): string {
  return entry.option ? String(optionPlace(entry, question, question.versions[0]) ?? "") : entry.answer;
}

/** The name of the note that holds an answer while it is being written. */
export function draftOf({ page, id, revision, versions: [{ key, options, variant, place }] }: Question): unknown[] {
  return ["draft", page, id, revision, { key, options, variant, place }];
}

function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join("");
}

const now = () => new Date(Date.now()).toISOString();

/** The entries that were given to a question under any of its names. */
function entriesOf({ page, id, was = [] }: Question, entries: Entry[]): Entry[] {
  const names = [[page, id], ...was];
  return entries.filter((entry) => names.some(([lesson, name]) => entry.page === lesson && entry.question === name));
}

/** Fires `change` when this tab or another alters it. */
export class ReaderRecord extends EventTarget {
  /** By the clock. Only `answers` has the order that decides which counts. */
  entries: Entry[] = [];
  /** Until the next change: each question's entries in order, and the variants that they answer. */
  #matched = new Map<object, [Entry, Version[]][]>();
  #prefix: string;
  #notes: string;

  constructor(readonly course: string, private readonly store: Store) {
    super();
    // All formats lie under the same keys, since each only adds fields.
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
  get number(): string {
    const { reader } = this;
    // Until a reader is stored, each reading of `this.reader` makes up another id.
    if (reader.id !== this.reader.id) this.store.set(`${this.#prefix}reader`, JSON.stringify(reader));
    return reader.student?.trim() || reader.id;
  }

  /** The answers to the variants in a question's `versions`, oldest first. Withdrawals are among them. */
  answers(kind: Entry["kind"], question: Question): Entry[] {
    const isWanted = (version: Version) => question.versions.includes(version);
    return this.#matches(kind, question).filter(([, versions]) => versions.some(isWanted)).map(([entry]) => entry);
  }

  /** The first commit, which opens the gate. */
  prediction(question: Question): Entry | undefined {
    return countedAmong(this.answers("prediction", question), question);
  }

  /** The answer that earns a question's points, to whichever variant it was given. */
  counted(kind: Entry["kind"], question: Question): Entry | undefined {
    const answers = this.#matches(kind, question).map(([entry]) => entry);
    const pages = [question.page, ...(question.was ?? []).map(([page]) => page)];
    const handedIn = this.entries.some((entry) => wasHandedIn(entry) && pages.includes(entry.page));
    return countedAmong(answers, question, (entry) => this.isOwn(entry, question), handedIn);
  }

  /** Whether an answer was given under the reader's present number, or to the variant that follows from it. */
  isOwn(entry: Entry, question: Question): boolean {
    if (!question.variants || (entry.number && plainly(entry.number) === plainly(this.number))) return true;
    const own = ownVariant(this.number, ...question.variants);
    return answeredVersions(entry, entry.kind, question).some(({ place }) => place === own);
  }

  /** Answer the first of a question's `versions`. */
  add(kind: Entry["kind"], question: Question, answer: string): Entry {
    const option = question.versions[0].options?.[Number(answer)];
    return this.#append(kind, question, { answer, option, unread: true });
  }

  /** Take back the answers to a question of which the last counts. */
  withdraw(question: Question): Entry {
    return this.#append("attempt", question, { answer: "", withdrawn: true });
  }

  #append(kind: Entry["kind"], question: Question, given: Partial<Entry> & { answer: string }): Entry {
    const { page, id, revision, versions: [{ key, variant, seen }] } = question;
    const { number } = this;
    const browser = this.store.json<string>(`${this.#prefix}browser`) ?? newId().slice(0, 8);
    this.store.set(`${this.#prefix}browser`, JSON.stringify(browser));
    // From the store, since news of another tab's answer may not have come yet.
    const turns = turnsAfter(entriesOf(question, this.#stored()), browser);
    const asked = { kind, page, question: id, key, revision: revision || undefined, variant, seen };
    const entry = { id: newId(), owner: this.reader.id, number, ...asked, ...given, turns, at: now() };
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
    this.#write([["reader", undefined], ["browser", undefined]]);
  }

  /** A note is what the page remembers beside the answers, such as a draft or an open hint. It is not exported. */
  note<Value>(name: unknown[]): Value | undefined {
    return this.store.json(this.#notes + JSON.stringify(name));
  }

  setNote(name: unknown[], value: unknown): void {
    this.store.set(this.#notes + JSON.stringify(name), JSON.stringify(value));
  }

  #matches(kind: Entry["kind"], question: Question): [Entry, Version[]][] {
    const all = question.all ?? question;
    if (!this.#matched.has(all)) {
      const found = inOrder(entriesOf(question, this.entries))
        .map((entry): [Entry, Version[]] => [entry, answeredVersions(entry, kind, question)]);
      this.#matched.set(all, found.filter(([, versions]) => versions.length));
    }
    return this.#matched.get(all)!;
  }

  #write(changes: [string, unknown][]): void {
    for (const [name, value] of changes) this.store.set(this.#prefix + name, JSON.stringify(value));
    this.#reload();
  }

  /** A damaged item is passed over and left in place. The others still count. */
  #stored(): Entry[] {
    return this.store.keys(`${this.#prefix}entry/`).map((key) => this.store.json(key)).filter(isEntry);
  }

  #reload(): void {
    this.entries = this.#stored().sort((one, other) =>
      Date.parse(one.at) - Date.parse(other.at) || (one.id < other.id ? -1 : 1)
    );
    this.#matched.clear();
    this.dispatchEvent(new Event("change"));
  }
}
