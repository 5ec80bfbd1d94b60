// What differs between the hosted site and the offline file. The rest of the page sees only this.

import { BackedStore } from "./backed_store.ts";
import type { Engine } from "./engine.ts";
import { resumeLayout } from "./layout.ts";
import type { Platform } from "./platform.ts";
import type { Address, Pages, Router } from "./router.ts";
import { Store } from "./store.ts";

export interface Host {
  engine: Engine;
  /** Start a worker on the runtime, the course's pack and any further packs named. */
  launch(...further: string[]): Promise<Worker>;
  /** What is kept between visits, and what is kept for this tab alone. */
  store: BackedStore;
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
  isLasting = true,
): Omit<Host, "launch" | "resource" | "script" | "engine"> {
  return {
    store: new BackedStore(scope, isLasting),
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

/** Start Python. Resolves once the worker has begun, since until then it needs this thread. */
export function boot({ engine }: Host): Promise<unknown> {
  if (engine.status !== "idle") return Promise.resolve();
  engine.boot();
  return new Promise((resolve) => (engine.addEventListener("begun", resolve), setTimeout(resolve, 700)));
}

const LOOK_AGAIN_MS = 800;

/** Hand the page to the app. A returning reader may be waiting for a result, so that comes before the text off screen. */
export function start(host: Host): void {
  const { engine, store } = host;
  const isAwaited = engine.status !== "idle" && store.keys("bellmanlab/").length > 0;
  const untilIdle = async () => {
    do await new Promise((resolve) => setTimeout(resolve, LOOK_AGAIN_MS)); while (engine.isBusy);
  };
  resumeLayout(isAwaited ? untilIdle() : undefined);
  startPage(host);
}

export function preferredLanguage(languages: string[]): string {
  const wanted = navigator.languages.flatMap((tag) => [tag, tag.split("-")[0]]);
  return wanted.find((tag) => languages.includes(tag)) ?? languages[0];
}
