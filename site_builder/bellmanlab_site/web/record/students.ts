// The students who share one browser. Each has a shelf of their own in the store, and one of them is present.

import type { Store } from "../shell/store.ts";
import { isReader, plainly, type Reader } from "./rules.ts";

export function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join("");
}

/** A student's name and number, as far as they have given them. */
export const called = ({ name, student }: Reader) => [name, student].filter(Boolean).join(", ");

export const isSameNumber = (one = "", other = "") => plainly(one) === plainly(other);

const SHELF = /^(student\/\w+\/)?reader$/;

/**
 * A shelf is a prefix within a course's keys. The first student's is empty, so what formats 1 and 2 stored is theirs.
 * All tabs have the same student present.
 */
export class Students {
  #course: string;

  constructor(course: string, private readonly store: Store) {
    this.#course = encodeURIComponent(course);
  }

  /** What the keys of a shelf's reader and entries start with. */
  prefix(shelf: string): string {
    return `bellmanlab/1/${this.#course}/${shelf}`;
  }

  /** What the keys of its notes start with. Each goes on with a name, which is a JSON array. */
  notesPrefix(shelf: string): string {
    return `bellmanlab-notes/1/${this.#course}/${shelf}`;
  }

  get present(): string {
    const shelf = this.store.get(`${this.prefix("")}present`) ?? "";
    return SHELF.test(`${shelf}reader`) ? shelf : "";
  }

  set present(shelf: string) {
    this.store.set(`${this.prefix("")}present`, shelf || undefined);
  }

  hasWork(shelf: string): boolean {
    return [`${this.prefix(shelf)}entry/`, `${this.notesPrefix(shelf)}[`].some((each) => this.store.keys(each).length);
  }

  /** Those who have left work in this browser, apart from the one on this shelf. */
  others(than: string): { shelf: string; reader: Reader }[] {
    const start = this.prefix("");
    return this.store.keys(start).sort().flatMap((key) => {
      const found = SHELF.exec(key.slice(start.length));
      const [shelf, reader] = [found?.[1] ?? "", found && this.store.json(key)];
      return isReader(reader) && shelf !== than && this.hasWork(shelf) ? [{ shelf, reader }] : [];
    });
  }

  /** The shelf of another student with this number, or failing a number, with this id. */
  find({ id, student }: Partial<Reader>, apartFrom: string): string | undefined {
    const isThem = (reader: Reader) => student ? isSameNumber(reader.student, student) : reader.id === id;
    return this.others(apartFrom).find(({ reader }) => isThem(reader))?.shelf;
  }

  /** Give a student an empty shelf. */
  add(reader: Reader): string {
    const shelf = `student/${newId()}/`;
    this.store.set(`${this.prefix(shelf)}reader`, JSON.stringify(reader));
    return shelf;
  }
}
