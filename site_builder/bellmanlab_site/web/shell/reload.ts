// Added to pages by `bellmanlab serve`: reload after a good edit, and show the problems of a bad one.

import { element } from "../page/dom.ts";

const shown = Number(new URL(import.meta.url).search.slice(1));
const overlay = element("pre", { "data-problems": true, role: "alert" });
overlay.style.cssText = `position: fixed; inset: auto 0 0; z-index: 100; max-height: 60vh; margin: 0; padding: 1rem;
  overflow: auto; border-top: 4px solid #a8321e; background: #fff4f0; color: #222; font: 14px/1.5 monospace;
  white-space: pre-wrap`;

let known = -1;
while (true) {
  try {
    const { version, problems } = await (await fetch(`/-/news?${known}`)).json();
    known = version;
    if (problems.length) {
      overlay.textContent = problems.join("\n\n");
      document.body.append(overlay);
    } else if (version !== shown) {
      location.reload(); // The router restores the reader's place and the lab's settings.
      break;
    }
  } catch {
    await new Promise((resume) => setTimeout(resume, 2000)); // The server has stopped, and may be started again.
  }
}
