// Where a reader's edits to live cells are kept. Each language of a lesson shares them, and each student has their own.

import { page } from "../page/page.ts";
import type { CodeField } from "./field.ts";

const prefix = () => `bellmanlab-code/1/${encodeURIComponent(page.course)}/${page.record.shelf}`;

export function keepEdits(field: CodeField, cell: HTMLElement): void {
  const { store } = page.host;
  const key = () => prefix() + JSON.stringify([page.name, cell.dataset.id]);
  const save = () => store.set(key(), field.value === field.starter ? undefined : field.value);
  const load = () => field.show(store.get(key()) ?? field.starter);
  // What was typed before this script arrived is newer than what is stored.
  if (field.value === field.starter) load();
  else save();
  cell.addEventListener("input", save);
  page.record.addEventListener("change", load, { signal: page.signal });
}

/** For the next person at this browser. */
export function forgetEdits(): void {
  for (const key of page.host.store.keys(`${prefix()}[`)) page.host.store.set(key, undefined);
}
