// What differs between the hosted site and the offline file. The rest of the page sees only this.

import type { Engine } from "./engine.ts";
import type { Platform } from "./platform.ts";
import type { Address, Pages, Router } from "./router.ts";
import { Store } from "./store.ts";

export interface Host {
  engine: Engine;
  /** Start a worker on the runtime, the course's pack and any further packs named. */
  launch(...further: string[]): Promise<Worker>;
  /** What is kept between visits, and what is kept for this tab alone. */
  store: Store;
  session: Store;
  /** The learning platform, in a SCORM package that one has launched. */
  platform?: Platform;
  /** The page's settings, which the address shows. The page gets an `address` event when a link changes them. */
  query(): URLSearchParams;
  setQuery(query: URLSearchParams): void;
  /** The address of a page such as `en/bellman`. */
  href(page: string, query?: string, anchor?: string): string;
  /** Go there as a link would. Resolves once that page has started. */
  go(to: Address): Promise<void>;
  /** The text of a file that the build made, such as a search index. */
  resource(name: string): Promise<string>;
  /** Run a script that the build made, such as the editor. */
  script(name: string): Promise<void>;
}

/** The parts of a host that both editions make in the same way. `scope` is that of its stores. */
export function commonHost(
  pages: Pages,
  router: Router,
  scope: string,
): Omit<Host, "launch" | "resource" | "script" | "engine"> {
  return {
    store: new Store("localStorage", scope),
    session: new Store("sessionStorage", scope),
    query: () => new URLSearchParams(router.query),
    setQuery: (query) => router.query = query.toString(),
    href: pages.href,
    go: (to) => router.go(to),
  };
}

declare global {
  /** Bring the page now in the document to life. The app's script defines it, however that script was loaded. */
  var startPage: (host: Host) => void;
}

export const RUNTIME = ["loader", "glue", "wasm", "core", "course"];

export const parsed = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));

// A start that takes longer is probably waiting for the network, which leaves a core free.
const HEAD_START_MS = 2500;

/**
 * Start Python. Laying out a whole lesson would take a core from it for long, so for a reader who starts at the top,
 * what is off the screen waits a while, or until the reader moves. Resolves once the worker has begun.
 */
export function bootBeforeLayout({ engine, store }: Host, atTheTop: boolean): Promise<unknown> {
  if (engine.status !== "idle") return Promise.resolve();
  const classes = document.documentElement.classList;
  const waiting = new AbortController();
  const layOut = () => {
    if (waiting.signal.aborted) return;
    waiting.abort();
    classes.remove("first-screen");
    dispatchEvent(new Event("laid-out"));
  };
  const once = { signal: waiting.signal, capture: true, passive: true };
  classes.toggle("first-screen", atTheTop);
  engine.boot();
  setTimeout(layOut, HEAD_START_MS);
  // Only a returning reader can be waiting for a result.
  if (!store.keys("bellmanlab/").length) engine.addEventListener("begun", layOut, once);
  for (const move of ["scroll", "wheel", "pointerdown", "keydown", "popstate"]) addEventListener(move, layOut, once);
  return new Promise((resolve) => (engine.addEventListener("begun", resolve), setTimeout(resolve, 700)));
}

export function preferredLanguage(languages: string[]): string {
  const wanted = navigator.languages.flatMap((tag) => [tag, tag.split("-")[0]]);
  return wanted.find((tag) => languages.includes(tag)) ?? languages[0];
}
