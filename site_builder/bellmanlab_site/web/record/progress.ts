// How far the reader has come, and whether their answers are safe.

import { each, page, t } from "../page/page.ts";
import { lastCounts } from "./drafts.ts";
import { exportRecord } from "./export.ts";
import { startRecordForm } from "./form.ts";
import type { Question } from "./rules.ts";

interface LessonQuestions {
  predictions: Question[];
  exercises: Question[][];
}

function showProgress(holder: HTMLElement): void {
  const { predictions, exercises }: LessonQuestions = JSON.parse(holder.dataset.progress!);
  const solved = (part: Question) =>
    lastCounts(part)
      ? page.record.counted("attempt", part)
      : page.record.answers("attempt", part).some((entry) => entry.correct);
  const counts = {
    predicted: predictions.filter((question) => page.record.prediction(question)).length,
    predictions: predictions.length,
    solved: exercises.filter((parts) => parts.every(solved)).length,
    exercises: exercises.length,
  };
  holder.querySelector("progress")!.value = counts.predicted + counts.solved;
  holder.querySelector("span")!.textContent = t(
    "Predictions @predicted/@predictions · Exercises @solved/@exercises",
    counts,
  );
}

let hasAskedToPersist = false;

/** Browsers clear a site's storage when space is short, unless asked not to. Firefox asks the reader, so wait for work. */
function askToPersist(): void {
  if (hasAskedToPersist || !page.record.entries.length) return;
  hasAskedToPersist = true;
  navigator.storage?.persist?.().catch(() => {});
}

/** Say what a learning platform has not kept. */
export function warnOfPlatform(warning: string): void {
  const banner = page.root.querySelector<HTMLElement>("[data-platform]")!;
  banner.firstElementChild!.textContent = warning;
  banner.hidden = !warning;
}

export function startProgress(): void {
  const { root, record, host, signal } = page;
  const show = () => {
    each("[data-progress]", showProgress);
    root.querySelector<HTMLElement>("[data-unsaved]")!.hidden = record.isSaved || Boolean(host.platform);
  };
  record.addEventListener("change", () => (show(), askToPersist()), { signal });
  record.addEventListener("saving", show, { signal });
  show();
  each("[data-record]", startRecordForm);
  each("[data-export]", (button) => button.addEventListener("click", exportRecord));
  if (host.platform) each("[data-unless-platform]", (part) => part.hidden = true);
}
