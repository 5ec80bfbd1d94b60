// Bring a page's labs and figures to life.

import { each } from "../page/page.ts";
import { Figure } from "./figure.ts";
import { Lab } from "./lab.ts";
import { offerLecture } from "./lecture.ts";

export function startLabs(): void {
  each("bl-explore", (holder) => new Figure(holder));
  each("bl-lab", (holder) => new Lab(holder));
  offerLecture();
}
