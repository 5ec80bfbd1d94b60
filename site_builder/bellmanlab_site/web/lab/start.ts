// Bring a page's labs to life.

import { warmUpCharts } from "../draw/chart.ts";
import { each, page } from "../page/page.ts";
import { Lab } from "./lab.ts";

export function startLabs(): void {
  each("bl-lab", (holder) => new Lab(holder));
  if (page.host.engine.status === "booting" && page.root.querySelector("bl-lab")) setTimeout(warmUpCharts);
}
