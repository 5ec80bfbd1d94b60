// Text with formulas in it, as the engine sends it.

import katex from "katex";
import { element } from "../page/dom.ts";
import { page } from "../page/page.ts";
import type { Rich } from "./markup.ts";

export type { Rich };

/** After a formula, this must not start a line of its own. */
const CLOSING_PUNCTUATION = /^[,.;:!?)，。；：！？、）”]*/;
const MAX_CACHED = 400;
const typeset = new Map<string, HTMLElement>();

/** Headings and labels recur in every redraw, and a copy is much quicker than typesetting. */
function formula(tex: string, displayMode: boolean): Node {
  const key = `${displayMode} ${tex}`;
  if (!typeset.has(key)) {
    if (typeset.size >= MAX_CACHED) typeset.delete(typeset.keys().next().value!);
    const holder = document.createElement("span");
    katex.render(tex, holder, { displayMode, throwOnError: false, strict: false, macros: { ...page.macros } });
    typeset.set(key, holder);
  }
  return typeset.get(key)!.cloneNode(true);
}

export function rich(runs: Rich): DocumentFragment {
  const fragment = document.createDocumentFragment();
  for (const run of runs) {
    if (typeof run !== "string") {
      fragment.append(formula(run.tex, run.display));
      continue;
    }
    const last = fragment.lastChild;
    const closing = last instanceof HTMLElement ? CLOSING_PUNCTUATION.exec(run)![0] : "";
    if (closing) (last as HTMLElement).className = "unbroken", last!.appendChild(element("span", {}, closing));
    fragment.append(run.slice(closing.length));
  }
  return fragment;
}

/** What stands between the parts of a MathML element when it is written in one line. */
const BETWEEN: Record<string, string[]> = { mfrac: ["/"], msup: ["^"], msubsup: ["", "^"] };

/** For a label or an announcement: a node's text, with each formula in one line, in which two thirds is "2/3". */
export function spoken(node: Node): string {
  if (!(node instanceof Element)) return node.textContent!;
  if (node.matches(".katex-html, annotation")) return "";
  const signs = BETWEEN[node.nodeName.toLowerCase()];
  const parts = [...node.childNodes].map(spoken);
  if (!signs) return node.nodeName === "msqrt" ? `√(${parts.join("")})` : parts.join("");
  const grouped = parts.map((part) => /.[-−+×⋅/]/.test(part) ? `(${part})` : part);
  return grouped.reduce((line, part, place) => line + (/^[*∗′]$/.test(part) ? "" : signs[place - 1]) + part);
}
