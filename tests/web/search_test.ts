// Search allows for the ways in which a text sets the same words.

import { patternsOf } from "../../site_builder/bellmanlab_site/web/page/patterns.ts";
import { equal } from "./support.ts";

const TEXT = "By Banach's theorem the Q value and V^∗ exist for γ<1. Q 值（折现）。";
const finds = (typed: string) => patternsOf(typed).every((pattern) => pattern.test(TEXT));

for (const typed of ["Q值", "Q-value", "exist gamma", "V*", "Banach’s", "ＢＡＮＡＣＨ", "(折现)"]) {
  Deno.test(`${typed} is found`, () => equal([patternsOf(typed).length > 0, finds(typed)], [true, true]));
}

for (const typed of ["exist delta", "B.nach", "[a-z]+", "x|Q", "Q$"]) {
  Deno.test(`${typed} is taken as it stands, and is not found`, () => equal(finds(typed), false));
}
