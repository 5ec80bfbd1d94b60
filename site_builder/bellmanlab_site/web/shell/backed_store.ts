// A store that outlasts the clearing of `localStorage`. Moodle clears it at each login and whenever its own caches are
// purged, also while a page is open. So the items are copied to a backup, and put back from there.
//
// Until it is cleared, `localStorage` is right and the backup follows it. Nothing is put back from a tab's own memory,
// which may be older than an erasure.

import { type Backup, indexedBackup } from "./backup.ts";
import { Store } from "./store.ts";

/** This key is there unless the storage has been cleared, or has never been backed up. */
const INTACT = "bellmanlab-intact";
/** A SCORM attempt is a group of its own, or a shared computer would fill up with every student's. */
const ATTEMPT = /^bellmanlab-(attempt|for)\//;
const OURS = /^bellmanlab[\w-]*\//;
/** Some browsers never answer. A later answer is still used. */
const PATIENCE_MS = 3000;

export class BackedStore extends Store {
  #group: string;
  #backup: Backup;
  #opened?: Promise<void>;
  /** What this tab last knew. It is read while the storage is not intact, so the page never sees it empty. */
  #known = new Map<string, string>();
  /** What this tab has removed in that time, and a reading that began earlier may still hold. */
  #removed = new Map<string, string>();
  #unsent = new Map<string, string | undefined>();

  constructor(scope = "", isLasting = true, backupOf = indexedBackup) {
    super("localStorage", scope, isLasting);
    this.#group = ATTEMPT.test(scope) ? scope : "";
    this.#backup = backupOf(this.#group);
  }

  /**
   * Resolves once the store may be used, which is at once unless it is new or has been cleared. `prepare` runs just
   * before that, the first time, and what it writes to `localStorage` is backed up too.
   */
  open(prepare?: () => unknown): Promise<void> {
    return this.#opened ??= (async () => {
      if (!this.#isIntact) await new Promise((resolve) => this.#waitForBackup(resolve));
      prepare?.();
      for (const [key, text] of this.#present()) this.#known.set(key, text);
      this.#reconcile();
    })();
  }

  override set(key: string, text: string | undefined): boolean {
    if (this.isLasting) {
      const [whole, before] = [this.scope + key, this.get(key)];
      this.#removed.delete(whole);
      if (text === undefined && before !== undefined && !this.#isIntact) this.#removed.set(whole, before);
      this.#note(whole, text);
      this.#send(whole, text);
    }
    return super.set(key, text);
  }

  protected override stored(key: string): string | undefined {
    return super.stored(key) ?? (this.#isIntact ? undefined : this.#known.get(key));
  }

  protected override storedKeys(): string[] {
    return [...super.storedKeys(), ...this.#isIntact ? [] : this.#known.keys()];
  }

  protected override notice(change?: Pick<StorageEvent, "key" | "newValue">): void {
    if (!this.#opened) return;
    if (!change?.key) {
      // A tab that slept has missed the news, so it shows nothing new until it has read the backup.
      if (!change && !this.#isIntact) {
        this.#known.clear();
        return this.#waitForBackup(() => super.notice());
      }
      this.#reconcile();
    } else if (this.#covers(change.key)) {
      this.#note(change.key, change.newValue ?? undefined);
      // The other tab may be of a release that keeps no backup.
      if (this.#isIntact) this.#send(change.key, super.stored(change.key));
    }
    super.notice(change);
  }

  get #isIntact(): boolean {
    return super.stored(this.#group + INTACT) !== undefined;
  }

  #covers(key: string): boolean {
    if (this.#group) return key.startsWith(this.#group) && key !== this.#group + INTACT;
    return OURS.test(key) && !ATTEMPT.test(key);
  }

  #present(): Map<string, string> {
    return new Map(super.storedKeys().filter((key) => this.#covers(key)).map((key) => [key, super.stored(key)!]));
  }

  #waitForBackup(then: (_?: unknown) => void): void {
    const timer = setTimeout(then, PATIENCE_MS);
    this.#reconcile().then(() => (clearTimeout(timer), then()));
  }

  /** Put back what was cleared, and then make the backup agree with the storage. */
  async #reconcile(): Promise<void> {
    const wasIntact = this.#isIntact;
    const saved = await this.#backup.read().catch(() => undefined);
    if (!saved) return; // The storage stays unmarked, so a later visit tries again.
    const isCleared = !this.#isIntact; // Another tab may have been quicker, and have erased something since.
    if (wasIntact && isCleared) return this.#reconcile(); // This reading may be older than an erasure.
    const kept = new Map([...saved].filter(([key, text]) => this.#removed.get(key) !== text));
    this.attempt((storage) => {
      for (const [key, text] of this.#removed) if (storage.getItem(key) === text) storage.removeItem(key);
      if (!isCleared) return;
      for (const [key, text] of kept) if (storage.getItem(key) === null) storage.setItem(key, text);
      storage.setItem(this.#group + INTACT, "yes"); // This is not reached unless all has found room.
    });
    if (this.#isIntact) this.#removed.clear();
    this.#known = new Map([...this.#isIntact ? [] : kept, ...this.#present()]);
    for (const key of new Set([...saved.keys(), ...this.#known.keys()])) {
      if (saved.get(key) !== this.#known.get(key)) this.#send(key, this.#known.get(key));
    }
    if (!wasIntact) super.notice();
  }

  #note(key: string, text: string | undefined): void {
    if (text === undefined) this.#known.delete(key);
    else this.#known.set(key, text);
  }

  /** The changes of one step go together. A browser that refuses them still has `localStorage`. */
  #send(key: string, text: string | undefined): void {
    if (!this.#unsent.size) {
      queueMicrotask(() => {
        this.#backup.write([...this.#unsent]).catch(() => {});
        this.#unsent.clear();
      });
    }
    this.#unsent.set(key, text);
  }
}
