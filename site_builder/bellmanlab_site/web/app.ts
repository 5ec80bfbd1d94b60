// Everything that a page does, loaded once its text is on screen.

import { startCells } from "./code/cell.ts";
import { startQuestions } from "./gate/start.ts";
import { startLabs } from "./lab/start.ts";
import { startChrome } from "./page/chrome.ts";
import { each, type PageData, setPage } from "./page/page.ts";
import { startSearch } from "./page/search.ts";
import { keepUpgraded } from "./record/format_1.ts";
import { startProgress, warnOfPlatform } from "./record/progress.ts";
import { ReaderRecord } from "./record/record.ts";
import { PlatformRecord } from "./record/scorm.ts";
import { startStudio } from "./studio/studio.ts";

let record: ReaderRecord | undefined;
let tracked: Promise<PlatformRecord> | undefined;
let leaving: AbortController | undefined;
addEventListener("leaving", () => leaving?.abort());

globalThis.startPage = async (host) => {
  const root = document.querySelector<HTMLElement>(".page")!;
  const data: PageData = JSON.parse(root.dataset.page!);
  const { signal } = leaving = new AbortController();
  const isFirst = !record;
  record ??= new ReaderRecord(data.course, host.store);
  setPage({ ...data, root, host, record, signal });
  const upgrading = isFirst && keepUpgraded(record, () => host.resource("format-1").then(JSON.parse));
  if (upgrading) await upgrading;
  if (signal.aborted) return;

  // Labs first: the engine answers in the order asked, and a returning reader is waiting for the lab.
  startLabs();
  each("[data-studio]", startStudio);
  startQuestions();
  startCells();
  startChrome();
  startSearch();
  startProgress();
  if (host.platform) {
    tracked ??= host.resource("questions").then((text) =>
      new PlatformRecord(host.platform!, record!, JSON.parse(text), warnOfPlatform)
    );
    tracked.then((each) => each.show());
  }
  root.toggleAttribute("data-started");
};
