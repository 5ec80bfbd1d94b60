// Search by substring, which needs no word boundaries and so serves Chinese too. The index holds open text only.

import { bringIntoView } from "../shell/place.ts";
import { type Child, element, fill } from "./dom.ts";
import { page, t } from "./page.ts";
import { patternsOf } from "./patterns.ts";

type Section = [page: string, anchor: string, lesson: string, heading: string, text: string];

const MAX_RESULTS = 30;
const PASSAGES = "main :is(h1, h2, h3, h4, h5, h6, p, li, dt, dd, td, th, pre, figcaption, summary, .katex-display)";

function excerpt(text: string, pattern: RegExp): Child[] {
  const found = pattern.exec(text);
  if (!found) return [text.slice(0, 110)];
  const [at, end] = [found.index, found.index + found[0].length];
  const before = (at > 40 ? "…" : "") + text.slice(Math.max(0, at - 40), at);
  return [before, element("mark", {}, found[0]), text.slice(end, end + 70), "…"];
}

function find(index: Section[], patterns: RegExp[]): Section[] {
  const hits = index.filter(([, , , heading, text]) => patterns.every((each) => each.test(heading) || each.test(text)));
  const inHeading = ([, , , heading]: Section) => patterns.filter((each) => each.test(heading)).length;
  return hits.sort((one, other) => inHeading(other) - inHeading(one));
}

/** A passage's text as it is seen. KaTeX writes each formula twice more, for screen readers. */
function seenText(passage: Element): string {
  const copy = passage.cloneNode(true) as Element;
  copy.querySelectorAll(".katex-mathml").forEach((each) => each.remove());
  return copy.textContent!;
}

/** Go to a section, and on to its first passage that matches. */
async function open([path, anchor]: Section, patterns: RegExp[]): Promise<void> {
  await page.host.go({ page: path, query: "", anchor });
  const heading = document.getElementById(anchor);
  const onward = [...page.root.querySelectorAll<HTMLElement>(PASSAGES)].filter((each) =>
    !heading || !(heading.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_PRECEDING)
  );
  const next = onward.findIndex((each) => each !== heading && each.matches("h2, h3, h4, h5, h6"));
  const section = next < 0 ? onward : onward.slice(0, next);
  const passage = section.find((each) => patterns.every((pattern) => pattern.test(seenText(each)))) ??
    section.find((each) => patterns[0].test(seenText(each)));
  if (!passage) return;
  page.root.querySelector(".found")?.classList.remove("found");
  passage.classList.add("found");
  bringIntoView(passage);
}

export function startSearch(): void {
  const { root, host, language } = page;
  const dialog = root.querySelector<HTMLDialogElement>("dialog.search")!;
  const input = dialog.querySelector("input")!;
  const [status, list] = ["[role=status]", "ol"].map((selector) => dialog.querySelector(selector)!);
  let index: Promise<Section[]> | undefined;

  const result = (hit: Section, patterns: RegExp[]) => {
    const [path, anchor, lesson, heading, text] = hit;
    const onclick = (event: Event) => {
      if ((event as MouseEvent).ctrlKey || (event as MouseEvent).metaKey) return; // It opens in another tab.
      event.preventDefault(), dialog.close(), open(hit, patterns);
    };
    const link = element("a", { href: host.href(path, "", anchor), onclick }, heading);
    return element("li", {}, link, element("small", {}, lesson), element("p", {}, ...excerpt(text, patterns[0])));
  };
  const search = async () => {
    try {
      const sections = await (index ??= host.resource(`search/${language}`).then(JSON.parse));
      const patterns = patternsOf(input.value);
      const hits = patterns.length ? find(sections, patterns) : [];
      status.textContent = patterns.length ? t("Sections found: @count", { count: hits.length }) : "";
      fill(list, ...hits.slice(0, MAX_RESULTS).map((hit) => result(hit, patterns)));
    } catch {
      index = undefined;
      status.textContent = t("The search index could not be loaded.");
    }
  };
  input.addEventListener("input", search);
  input.addEventListener("keydown", async (event) => {
    // In an input method, Enter only picks a word. Safari has ended the composition by then, and gives the code 229.
    if (event.key !== "Enter" || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    await search();
    list.querySelector("a")?.click();
  });
  root.querySelector("[data-search]")!.addEventListener("click", () => dialog.showModal());
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
}
