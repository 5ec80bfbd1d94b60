// A lab's settings in the page's address. A link carries only these, so it can never open a gate.

import type { Settings } from "../draw/surface.ts";
import { page } from "../page/page.ts";

/** `prefix` keeps apart the settings of several labs on one page. */
export function readAddress(prefix: string, defaults: Settings): Settings {
  const query = page.host.query();
  return Object.fromEntries(Object.entries(defaults).map(([name, value]) => [name, query.get(prefix + name) ?? value]));
}

export function writeAddress(prefix: string, settings: Settings, defaults: Settings): void {
  const query = page.host.query();
  for (const [name, value] of Object.entries(settings)) {
    if (value === defaults[name]) query.delete(prefix + name);
    else query.set(prefix + name, value);
  }
  page.host.setQuery(query);
}
