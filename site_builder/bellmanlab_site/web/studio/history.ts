// The model being edited and its earlier versions. docs/studio.md describes the stored format.
//
// Each tab has a history of its own, which survives a reload. All tabs also write their versions to one journal, which
// outlasts them, and from which a new tab starts.

import type { ModelSource } from "../page/page.ts";
import type { Store } from "../shell/store.ts";
import type { Draft } from "./draft.ts";

const FORMAT = 1;
const MAX_STEPS = 100;
// Readers' answers share the browser's few megabytes, and must always find room.
const MAX_STORED_CHARACTERS = 1_000_000;

export function isSource(value: unknown): value is ModelSource {
  return typeof (value as ModelSource)?.name === "string" && typeof (value as ModelSource).text === "string";
}

export interface Version extends ModelSource {
  id: string;
  /** Shared by a model that was brought in and all its edits. */
  model: string;
  /** The discount that was last set for it, unless that was its own. */
  gamma?: string;
  /** An edit that the engine has not yet written into `text`. */
  edited?: Draft;
}

const newId = () => Math.random().toString(36).slice(2, 8);

function size({ text, edited }: Version): number {
  return text.length + (edited ? JSON.stringify(edited).length : 0);
}

/** As many of the last versions as there is room for. One that is too large by itself does not crowd out the others. */
function newest(versions: Version[]): Version[] {
  let room = MAX_STORED_CHARACTERS;
  const storable = versions.filter((each) => size(each) <= room).slice(-MAX_STEPS - 1);
  return storable.toReversed().filter((each) => (room -= size(each)) >= 0).reverse();
}

/** Versions that were stored without ids get ones that every tab agrees on. */
function versionsIn(stored: unknown): Version[] {
  const sources = Array.isArray(stored) ? stored.filter(isSource) : [];
  return sources.map((each, place) => ({ id: `${place}`, model: each.name, ...each }));
}

export class History {
  isSaved = true;
  /** Oldest first. The last is the present model. */
  #done: Version[];
  #undone: Version[] = [];
  #run?: object;
  #key: string;

  constructor(course: string, private readonly kept: Store, private readonly session: Store) {
    this.#key = `bellmanlab-studio/${FORMAT}/${encodeURIComponent(course)}`;
    const journal = kept.json<{ models?: unknown }>(this.#key)?.models;
    // A journal that has been erased or replaced takes this tab's copy with it.
    const isOurs = Array.isArray(journal) && journal.some((each) => each?.id);
    const own = isOurs ? session.json<{ models: unknown; undone: unknown }>(this.#key) : undefined;
    const done = versionsIn(own?.models);
    this.#undone = versionsIn(own?.undone);
    const ids = new Set([...done, ...this.#undone].map(({ id }) => id));
    this.#done = [...versionsIn(journal).filter(({ id }) => !ids.has(id)), ...done];
    if (this.current) this.#save();
  }

  get current(): Version | undefined {
    return this.#done.at(-1);
  }

  get canUndo(): boolean {
    return this.#done.length > 1;
  }

  get canRedo(): boolean {
    return this.#undone.length > 0;
  }

  /** Bring in another model, unless it is the present one. */
  open({ name, text }: ModelSource): void {
    const { current } = this;
    if (current?.name !== name || current.text !== text || current.edited) {
      this.#push({ name, text, id: newId(), model: newId() });
    }
  }

  /** Change the present model. Within a run, each edit takes the place of the last. */
  edit(change: { text: string } | { edited: Draft }, run?: object): void {
    const { edited: _, id, ...rest } = this.current!;
    const merges = run !== undefined && run === this.#run;
    if (merges) this.#done.pop();
    this.#push({ ...rest, ...change, id: merges ? id : newId() }, run);
  }

  /** Change the present version without making a step of it. */
  amend(change: Partial<Version>): void {
    const current = this.current!;
    if (Object.entries(change).every(([key, value]) => current[key as keyof Version] === value)) return;
    Object.assign(current, change);
    this.#save();
  }

  undo(): void {
    if (this.canUndo) this.#move(this.#done, this.#undone);
  }

  redo(): void {
    if (this.canRedo) this.#move(this.#undone, this.#done);
  }

  #move(from: Version[], to: Version[]): void {
    to.push(from.pop()!);
    this.#run = undefined;
    this.#save();
  }

  #push(version: Version, run?: object): void {
    this.#done = [...this.#done.slice(-MAX_STEPS), version];
    [this.#undone, this.#run] = [[], run];
    this.#save();
  }

  #save(): void {
    const current = this.current!;
    const others = versionsIn(this.kept.json<{ models?: unknown }>(this.#key)?.models);
    const models = newest([...others.filter(({ id }) => id !== current.id), current]);
    this.session.set(this.#key, JSON.stringify({ models: newest(this.#done), undone: newest(this.#undone) }));
    this.isSaved = this.kept.set(this.#key, JSON.stringify({ models })) && models.includes(current);
  }
}
