// A browser's storage and a page, as far as the rules need them.

import { type Page, setPage } from "../../site_builder/bellmanlab_site/web/page/page.ts";
import { ReaderRecord } from "../../site_builder/bellmanlab_site/web/record/record.ts";
import type { Entry, Question } from "../../site_builder/bellmanlab_site/web/record/rules.ts";
import { Store } from "../../site_builder/bellmanlab_site/web/shell/store.ts";

export { deepStrictEqual as equal, match, ok } from "node:assert";

export const storedText = (name: string) => Deno.readTextFileSync(new URL(`../stored/${name}`, import.meta.url));

/** As in a browser, the items are its own keys. */
class FakeStorage {
  #items = this as unknown as Record<string, string>;
  getItem(key: string): string | null {
    return this.#items[key] ?? null;
  }
  setItem(key: string, text: string): void {
    this.#items[key] = text;
  }
  removeItem(key: string): void {
    delete this.#items[key];
  }
}

/** Go to another browser, which holds these items. Stores that were made before then read it too. */
export function newBrowser(items: Record<string, string> = {}): void {
  Object.defineProperty(globalThis, "localStorage", {
    value: Object.assign(new FakeStorage(), items),
    configurable: true,
  });
  Object.defineProperty(globalThis, "sessionStorage", { value: new FakeStorage(), configurable: true });
}

/** Open the lesson `a` in a new tab of the present browser. */
export function newTab(course = "gated", scope = ""): ReaderRecord {
  const record = new ReaderRecord(course, new Store("localStorage", scope));
  setPage({ record, name: "a", strings: {} } as Page);
  return record;
}

export function newRecord(items: Record<string, string> = {}): ReaderRecord {
  newBrowser(items);
  return newTab();
}

export function question(id: string, fields: Partial<Question> = {}): Question {
  const usual = { course: "gated", page: "a", kind: "typed", points: 1, revision: "", handIn: false };
  return { ...usual, id, versions: [{ key: "K" }], ...fields };
}

/** Give an answer, and have it marked. */
export function answer(
  record: ReaderRecord,
  asked: Question,
  text: string,
  correct?: boolean,
  kind: Entry["kind"] = "attempt",
): void {
  record.mark(record.add(kind, asked, text), correct);
}

export const answersIn = (record: ReaderRecord) => record.entries.map((entry) => entry.answer);

/** Set the clock for the rest of a block: `using _ = clockAt(…)`. */
export function clockAt(time: string): Disposable {
  const { now } = Date;
  Date.now = () => Date.parse(time);
  return { [Symbol.dispose]: () => Date.now = now };
}

/** Lets every promise that can settle do so. */
export async function settled(): Promise<void> {
  for (let turn = 0; turn < 50; turn++) await Promise.resolve();
}
