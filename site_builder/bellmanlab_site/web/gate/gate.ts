// What waits for predictions, and the sealed text that it then shows.

import { markScrollers } from "../page/scrollers.ts";
import { built, fill } from "../page/dom.ts";
import { page } from "../page/page.ts";
import type { Question } from "../record/rules.ts";
import { unpackText } from "../shell/packing.ts";

const asked = new WeakMap<HTMLElement, Question>();

export function questionOf(holder: HTMLElement): Question {
  if (!asked.has(holder)) asked.set(holder, JSON.parse(holder.dataset.question!));
  return asked.get(holder)!;
}

/** Say which variant a form now shows. */
export function setQuestion(holder: HTMLElement, question: Question): void {
  asked.set(holder, question);
  holder.dataset.question = JSON.stringify({ ...question, all: undefined });
}

export async function unseal<Contents>(holder: HTMLElement): Promise<Contents> {
  return JSON.parse(await unpackText(holder.dataset.sealed!));
}

function awaited(holder: HTMLElement): string[] {
  return JSON.parse(holder.dataset.after ?? "[]");
}

/** The predictions that this element still waits for. */
export function waitingFor(holder: HTMLElement): HTMLElement[] {
  const predictions = awaited(holder).map((id) => document.getElementById(id)!);
  return predictions.filter((prediction) => !page.record.prediction(questionOf(prediction)));
}

/** Call back now, and on each change, with the predictions that this element still waits for. */
export function watchGate(holder: HTMLElement, onChange: (waiting: HTMLElement[]) => void): void {
  let last: string | undefined;
  const check = () => {
    const waiting = waitingFor(holder);
    const now = waiting.map((prediction) => prediction.id).join(" ");
    if (now !== last) last = now, onChange(waiting);
  };
  page.record.addEventListener("change", check, { signal: page.signal });
  check();
}

let lastFrame: Promise<unknown> = Promise.resolve();

/** Reveals open one to a frame: a browser can hold the reader's place only if all that grows is on one side of it. */
const ownFrame = () => lastFrame = lastFrame.then(() => new Promise(requestAnimationFrame));

export function startReveal(reveal: HTMLElement): void {
  const body = reveal.querySelector(".revealed")!;
  watchGate(reveal, async (waiting) => {
    reveal.setAttribute("state", waiting.length ? "locked" : "open");
    const html = waiting.length ? "" : await unseal<string>(reveal);
    if (html) await ownFrame();
    fill(body, reveal.getAttribute("state") === "open" && built(html));
    markScrollers(body);
  });
}
