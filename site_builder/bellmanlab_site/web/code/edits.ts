// Where a reader's edits to code are kept. Each language of a lesson shares them.

import { page } from "../page/page.ts";

const prefix = () => `bellmanlab-code/1/${encodeURIComponent(page.course)}/`;

export function editKey(id: string): string {
  return prefix() + JSON.stringify([page.name, id]);
}

/** For the next person at this browser. */
export function forgetEdits(): void {
  for (const key of page.host.store.keys(prefix())) page.host.store.set(key, undefined);
}
