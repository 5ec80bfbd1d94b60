// The one owner of a page's state: which page is shown, its settings and the reader's place. The address follows it.
//
// Settings belong to a visit of a page, which spans all the history entries that jumps within the page make. So Back
// returns to the earlier place and leaves a lab as it is. Pages are swapped in one document, which keeps Python alive.

import { putOffLayout } from "./layout.ts";
import { bringIntoView, currentPlace, type Place, returnTo } from "./place.ts";
import { Store } from "./store.ts";

export interface Address {
  page: string;
  query: string;
  anchor: string;
}

/** What differs between the hosted site and the offline file. */
export interface Pages {
  /** What a URL names, if it is one of this course's pages. */
  read(url: URL): Address | undefined;
  href(page: string, query?: string, anchor?: string): string;
  /** Get a page ready, and give the function that puts it in the document. */
  load(page: string): Promise<() => void>;
  /** Bring the page now in the document to life. */
  start(page: string): Promise<void>;
}

interface Entry {
  id: string;
  visit: string;
}

const newId = () => Math.random().toString(36).slice(2);

export class Router {
  #memory = new Store("sessionStorage", "bellmanlab-history/");
  #entry?: Entry;
  #address: Address = { page: "", query: "", anchor: "" };
  /** The latest arrival, while its page is still loading. */
  #pending?: Entry;

  constructor(private readonly pages: Pages) {}

  get query(): string {
    return this.#address.query;
  }

  set query(query: string) {
    if (this.#pending || query === this.query) return;
    this.#address.query = query;
    this.#write();
  }

  /** Show the page that the address names, and follow links and the history from then on. */
  begin(): Promise<void> {
    history.scrollRestoration = "manual";
    addEventListener("popstate", () => (this.#remember(), this.#arrive()));
    addEventListener("pagehide", () => this.#remember());
    document.addEventListener("visibilitychange", () => this.#remember());
    addEventListener("click", (event) => this.#follow(event));
    return this.#arrive();
  }

  /** A link within the page keeps the settings, unless it has its own. */
  async go(to: Address): Promise<void> {
    const stays = !this.#pending && to.page === this.#address.page && [this.query, ""].includes(to.query);
    const href = this.pages.href(to.page, stays ? this.query : to.query, to.anchor);
    this.#remember();
    try {
      history.pushState({ id: newId(), visit: stays ? this.#entry!.visit : newId() }, "", href);
    } catch {
      return location.assign(href); // Some sandboxed frames have no history.
    }
    await this.#arrive();
  }

  #follow(event: MouseEvent): void {
    const link = (event.target as Element).closest<HTMLAnchorElement>("a[href]:not([target], [download])");
    const elsewhere = event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (!link || elsewhere || event.defaultPrevented) return;
    const { anchor } = link.dataset;
    const to = anchor ? { ...this.#address, anchor } : this.pages.read(new URL(link.href));
    if (to) event.preventDefault(), this.go(to);
  }

  #remember(): void {
    if (this.#entry && !this.#pending) this.#memory.set(this.#entry.id, JSON.stringify(currentPlace()));
  }

  #write(): void {
    const { page, query, anchor } = this.#address;
    this.#memory.set(this.#entry!.visit, query);
    try {
      history.replaceState(this.#entry, "", this.pages.href(page, query, anchor));
    } catch {
      // Safari limits how often. The visit's settings are in its memory all the same.
    }
  }

  async #arrive(): Promise<void> {
    const entry: Entry = this.#pending = history.state?.visit ? history.state : { id: newId(), visit: newId() };
    const [before, asked] = [this.#address, this.pages.read(new URL(location.href))!];
    const isNew = asked.page !== before.page;
    if (isNew) {
      const insert = await this.pages.load(asked.page);
      if (this.#pending !== entry) return;
      dispatchEvent(new Event("leaving")); // The old page must stop listening before its elements go.
      insert();
      putOffLayout(!asked.anchor);
    }
    [this.#entry, this.#pending] = [entry, undefined];
    this.#address = { ...asked, query: this.#memory.get(entry.visit) ?? asked.query };
    this.#write();
    const place = this.#memory.json<Place>(entry.id);
    const target = () => !place && this.#entry === entry && document.getElementById(asked.anchor);
    const found = target();
    if (found) bringIntoView(found);
    else returnTo(place ?? { block: -1, offset: 0, open: [] });
    if (isNew) {
      if (before.page && !found) document.querySelector("main")!.focus({ preventScroll: true });
      await this.pages.start(asked.page);
      const revealed = !found && target(); // Gated text is in the page only once it has started.
      if (revealed) bringIntoView(revealed);
    } else if (this.query !== before.query) {
      document.querySelector(".page")!.dispatchEvent(new Event("address"));
    }
  }
}

export function withParts(base: string, query = "", anchor = ""): string {
  return base + (query && `?${query}`) + (anchor && `#${encodeURIComponent(anchor)}`);
}

export const encodePath = (page: string) => page.split("/").map(encodeURIComponent).join("/");

export function decoded(part = ""): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part; // A mangled link still opens the nearest page.
  }
}
