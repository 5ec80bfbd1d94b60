// A store that outlasts a platform's clearing of `localStorage`. Moodle clears it at each login and whenever its own
// caches are purged, also while a package is open. So the items are copied to IndexedDB, and put back from there.

import { Store } from "./store.ts";

type Items = Map<string, string>;

export interface Backup {
  read(): Promise<Items | undefined>;
  write(items: Items): Promise<unknown>;
}

/** This key is there unless the storage has been cleared. */
const INTACT = "bellmanlab-intact";

const resultOf = <Result>(request: IDBRequest<Result>) =>
  new Promise<Result>((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

export function indexedBackup(scope: string): Backup {
  let database: Promise<IDBDatabase> | undefined;
  async function table(mode: IDBTransactionMode): Promise<IDBObjectStore> {
    if (!database) {
      const request = indexedDB.open("bellmanlab-backup", 1);
      request.onupgradeneeded = () => request.result.createObjectStore("stores");
      database = resultOf(request);
    }
    return (await database).transaction("stores", mode).objectStore("stores");
  }
  return {
    read: async () => resultOf((await table("readonly")).get(scope)),
    write: async (items) => resultOf((await table("readwrite")).put(items, scope)),
  };
}

export class BackedStore extends Store {
  /** The store is whole once this has resolved, and must not be used before. */
  readonly opened: Promise<void>;
  #copy: Items = new Map();
  #isDue = false;

  constructor(scope: string, isLasting: boolean, private readonly backup = indexedBackup(scope)) {
    super("localStorage", scope, isLasting);
    // A browser that refuses IndexedDB still has `localStorage`, and the platform.
    this.opened = backup.read().catch(() => undefined).then((items) => {
      this.#copy = items ?? this.#copy;
      this.#refresh();
      // This is the first listener, so no other sees the store empty and tells the platform so.
      this.addEventListener("change", () => this.#refresh());
    });
  }

  override set(key: string, text: string | undefined): boolean {
    this.#putBack();
    if (text === undefined) this.#copy.delete(key);
    else this.#copy.set(key, text);
    this.#writeSoon();
    return super.set(key, text);
  }

  #putBack(): void {
    if (this.get(INTACT)) return;
    for (const [key, text] of this.#copy) super.set(key, this.get(key) ?? text);
    super.set(INTACT, "yes");
  }

  #refresh(): void {
    this.#putBack();
    this.#copy = new Map(this.keys().filter((key) => key !== INTACT).map((key) => [key, this.get(key)!]));
    this.#writeSoon();
  }

  #writeSoon(): void {
    if (this.#isDue || !this.isLasting) return;
    this.#isDue = true;
    queueMicrotask(() => {
      this.#isDue = false;
      this.backup.write(this.#copy).catch(() => {});
    });
  }
}
