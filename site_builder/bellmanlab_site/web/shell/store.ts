// Text kept by key in the browser. Where the browser refuses, because it is full or forbidden, it lasts for the visit.

/** Fires `change` when another tab may have altered it. */
export class Store extends EventTarget {
  /** Changes that the browser has not accepted. `undefined` is a removal. */
  #refused = new Map<string, string | undefined>();

  /**
   * `scope` starts every key in the browser, and keeps this store apart from others on the same origin.
   * Unless it `isLasting`, it reads what the browser has, and its own changes last only for the visit.
   */
  constructor(
    private readonly area: "localStorage" | "sessionStorage",
    protected readonly scope = "",
    protected readonly isLasting = true,
  ) {
    super();
    addEventListener("storage", (change) => this.notice(change));
    addEventListener("pageshow", ({ persisted }) => persisted && this.notice());
  }

  get(key: string): string | undefined {
    if (this.#refused.has(key)) return this.#refused.get(key);
    return this.stored(this.scope + key);
  }

  /** The value of a key that holds JSON, or `undefined` if it is missing or damaged. */
  json<Value>(key: string): Value | undefined {
    try {
      return JSON.parse(this.get(key) ?? "null") ?? undefined;
    } catch {
      return undefined;
    }
  }

  keys(prefix = ""): string[] {
    const stored = this.storedKeys().filter((key) => key.startsWith(this.scope));
    const all = new Set([...stored.map((key) => key.slice(this.scope.length)), ...this.#refused.keys()]);
    return [...all].filter((key) => key.startsWith(prefix) && this.get(key) !== undefined);
  }

  /** Store a text, or remove the key if there is none. Returns whether that will outlast the visit. */
  set(key: string, text: string | undefined): boolean {
    this.#refused.set(key, text);
    if (!this.isLasting) return false;
    for (const [waiting, value] of this.#refused) {
      this.attempt((storage) => {
        if (value === undefined) storage.removeItem(this.scope + waiting);
        else storage.setItem(this.scope + waiting, value);
        this.#refused.delete(waiting);
      });
    }
    return !this.#refused.has(key);
  }

  /** Whether every key with this prefix will outlast the visit. */
  isSaved(prefix = ""): boolean {
    return ![...this.#refused.keys()].some((key) => key.startsWith(prefix));
  }

  /** What the browser has under a key, which includes the scope. */
  protected stored(key: string): string | undefined {
    return this.attempt((storage) => storage.getItem(key)) ?? undefined;
  }

  protected storedKeys(): string[] {
    return this.attempt(Object.keys) ?? [];
  }

  /** Hear of another tab's change, which has no key if it cleared everything. With no `change`, any may have been missed. */
  protected notice(change?: Pick<StorageEvent, "key" | "newValue">): void {
    if (!change?.key || change.key.startsWith(this.scope)) this.dispatchEvent(new Event("change"));
  }

  protected attempt<Result>(use: (storage: Storage) => Result): Result | undefined {
    try {
      return use(globalThis[this.area]);
    } catch {
      return undefined;
    }
  }
}

const UNNAMED_KEY = /^bellmanlab[\w-]*\/\d+\/course(\/|$)/;

/** The scope of a course that has no id: the place where it lies. */
export const scopeAt = (place: string) => `bellmanlab-at/${encodeURIComponent(place)}/`;

/**
 * Get that scope ready, and return it. It takes over, once, each item that such courses kept in common under the id
 * `course`. With a `title`, it also starts from the items of a file with that title, since an offline file gets renamed
 * and downloaded again.
 */
export function scopeOfUnnamed(place: string, title?: string): string {
  const all = new Store("localStorage");
  const scope = scopeAt(place);
  const known = all.json<{ title?: string; taken: string[] }>(scope);
  const twin = known || !title
    ? undefined
    : all.keys("bellmanlab-at/").find((key) => key.endsWith("/") && all.json<{ title?: string }>(key)?.title === title);
  for (const key of twin ? all.keys(twin) : []) all.set(scope + key.slice(twin!.length), all.get(key));
  const taken = all.json<{ taken: string[] }>(scope)?.taken ?? [];
  const common = all.keys().filter((key) => UNNAMED_KEY.test(key) && !taken.includes(key));
  for (const key of common) all.set(scope + key, all.get(scope + key) ?? all.get(key));
  all.set(scope, JSON.stringify({ title, taken: [...taken, ...common] }));
  return scope;
}
