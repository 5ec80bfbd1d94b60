// The page now on screen: what the build wrote about it, and its ways to the engine and the reader's record.

import type { Rich } from "../draw/markup.ts";
import type { ReaderRecord } from "../record/record.ts";
import type { Host } from "../shell/host.ts";

export interface ModelSource {
  name: string;
  text: string;
}

export interface PageData {
  course: string;
  name: string;
  language: string;
  strings: Record<string, string>;
  macros: Record<string, string>;
  model: ModelSource | null;
}

export interface Page extends PageData {
  root: HTMLElement;
  host: Host;
  record: ReaderRecord;
  /** Aborts when the offline file moves to another page. */
  signal: AbortSignal;
}

export interface Problem {
  cause: Rich;
  hint: Rich;
  field: string | null;
  line: number | null;
  column: number | null;
}

/** The engine refused a request, and says why. */
export class Refusal extends Error {
  constructor(readonly problems: Problem[]) {
    super();
  }
}

export let page: Page;

export function setPage(next: Page): void {
  page = next;
}

/** Start each element of the page that matches. */
export function each(selector: string, start: (found: HTMLElement) => unknown): void {
  page.root.querySelectorAll<HTMLElement>(selector).forEach((found) => start(found));
}

/** Translate an English template, and fill its `@name` blanks. Write the template as one literal. */
export function t(template: string, values: Record<string, string | number> = {}): string {
  return (page.strings[template] || template).replace(
    /@([a-z][a-z0-9]*)/g,
    (blank, name) => `${values[name] ?? blank}`,
  );
}

/** Ask the engine, in the page's language and about its model unless the request has its own. */
export async function ask<Reply>(
  request: object,
  channel?: object,
  onProgress?: (share: number) => void,
): Promise<Reply> {
  const full = { language: page.language, model: page.model, ...request };
  const reply = await page.host.engine.ask<Reply & { problems?: Problem[] }>(full, channel, onProgress);
  if (reply.problems) throw new Refusal(reply.problems);
  return reply;
}

/** Call back whenever the engine starts again after a failure. */
export function onRetry(callback: () => void): void {
  const { engine } = page.host;
  let last = engine.status;
  engine.addEventListener("status", () => {
    const recovering = last === "failed";
    last = engine.status;
    if (recovering) callback();
  }, { signal: page.signal });
}
