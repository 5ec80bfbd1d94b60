// Entries of format 1 name a question by its wording, and an option by its place. Each is upgraded once, in the store.

import type { ReaderRecord } from "./record.ts";
import type { Entry, Version } from "./rules.ts";

/** What was asked, by lesson, question and wording. */
export type Wordings = Record<string, Record<string, Record<string, Version>>>;

export const isFormat1 = (entry: Entry) => Boolean(entry.wording && !entry.key);

/** An entry with the fields that format 2 adds, if it lacks them and its wording is known. */
export function upgraded(entry: Entry, wordings: Wordings): Entry {
  const asked = isFormat1(entry) && wordings[entry.page]?.[entry.question]?.[entry.wording!];
  if (!asked || !asked.key) return entry;
  return { ...entry, key: asked.key, option: asked.options?.find((_, place) => String(place) === entry.answer) };
}

/**
 * Upgrade a record's entries now, and those that are imported later. The wordings are loaded only if one needs them.
 * Returns a promise if there is anything to wait for.
 */
export function keepUpgraded(record: ReaderRecord, load: () => Promise<Wordings>): Promise<void> | undefined {
  let wordings: Promise<Wordings> | undefined;

  async function upgrade(): Promise<void> {
    // If they cannot be had now, the entries stay as they are until the next change or visit.
    const known = await (wordings ??= load()).catch(() => (wordings = undefined, {}));
    const changed = record.entries.filter(isFormat1).map((entry) => upgraded(entry, known)).filter(({ key }) => key);
    if (changed.length) record.put(changed);
  }

  const check = () => record.entries.some(isFormat1) ? upgrade() : undefined;
  record.addEventListener("change", check);
  return check();
}
