// The Studio's history of models, and a model in a link.

import { Store } from "../../site_builder/bellmanlab_site/web/shell/store.ts";
import { History } from "../../site_builder/bellmanlab_site/web/studio/history.ts";
import { packModel, unpackModel } from "../../site_builder/bellmanlab_site/web/studio/link.ts";
import { equal, newBrowser, ok, storedText } from "./support.ts";

/** Open or reload the tab with this name. */
const tab = (name: string) => new History("c", new Store("localStorage"), new Store("sessionStorage", name));

function started(text = "first"): History {
  newBrowser();
  const history = tab("one");
  history.open({ name: "m.csv", text });
  return history;
}

/** Each text that Undo leads to, from the present one back. */
function trail(history: History): string[] {
  const texts = [history.current!.text];
  while (history.canUndo) history.undo(), texts.push(history.current!.text);
  return texts;
}

/** Whole numbers below a limit, the same on every run. */
const seeded = (seed: number) => (limit: number) => (seed = seed * 48271 % 2147483647) % limit;

Deno.test("the edits of one run are one step, and opening the present model is none", () => {
  const [history, run] = [started(), {}];
  history.open({ name: "m.csv", text: "first" });
  for (const text of ["3", "30"]) history.edit({ text }, run);
  history.edit({ text: "31" }, {});
  equal(trail(history), ["31", "30", "first"]);
});

Deno.test("a model comes back with its discount", () => {
  const history = started();
  history.amend({ gamma: "1/2" });
  history.open({ name: "other.csv", text: "other" });
  const again = tab("one");
  equal(again.current!.gamma, undefined);
  again.undo();
  equal(again.current!.gamma, "1/2");
});

Deno.test("a hundred steps are kept", () => {
  const history = started();
  for (let step = 1; step <= 120; step++) history.edit({ text: `${step}` });
  equal([trail(tab("new")).at(-1), trail(history).at(-1)], ["20", "20"]);
});

Deno.test("a model that is too large to keep says so, and crowds out no other", () => {
  const history = started();
  ok(history.isSaved);
  history.open({ name: "long.csv", text: "x".repeat(1_000_001) });
  equal([history.isSaved, trail(tab("new"))], [false, ["first"]]);
});

Deno.test("a journal that is erased takes a tab's own copy with it", () => {
  started();
  localStorage.removeItem("bellmanlab-studio/1/c");
  equal(tab("one").current, undefined);
});

Deno.test("random walks through two tabs lose nothing", () => {
  for (let seed = 1; seed <= 100; seed++) {
    const draw = seeded(seed * 7919);
    newBrowser();
    const tabs = ["one", "two"].map((name) => {
      const history = tab(name);
      history.open({ name, text: name });
      return { name, history, done: [name], undone: [] as string[] };
    });
    for (let step = 0; step < 40; step++) {
      const [own, move, text] = [tabs[draw(2)], draw(6), `text ${step}`];
      if (move <= 1) {
        move ? own.history.edit({ text }) : own.history.open({ name: text, text });
        [own.done, own.undone] = [[...own.done, text], []];
      } else if (move <= 3 && own.done.length > 1) own.history.undo(), own.undone.push(own.done.pop()!);
      else if (move === 4 && own.undone.length) own.history.redo(), own.done.push(own.undone.pop()!);
      else own.history = tab(own.name);
      equal([own.history.current!.text, own.history.canRedo], [own.done.at(-1), own.undone.length > 0], `seed ${seed}`);
    }
    const reachable = trail(tab("new"));
    equal(tabs.flatMap(({ done, undone }) => [...done, ...undone]).filter((text) => !reachable.includes(text)), []);
  }
});

Deno.test("version 1 of the stored models and of links opens", async () => {
  const stored = storedText("studio-1.json");
  const [older, hall] = JSON.parse(stored).models;
  newBrowser({ "bellmanlab-studio/1/c": stored });
  equal(trail(tab("one")), [hall.text, older.text]);
  const link = new URLSearchParams(storedText("studio-link-1.txt").trim()).get("model")!;
  equal((await unpackModel(link))?.text, hall.text);
});

Deno.test("a link carries a small model, and a damaged or later one gives none", async () => {
  const model = { name: "家.csv", text: "家,stay,家,1,3\n" };
  const link = (await packModel(model))!;
  equal([encodeURIComponent(link), await unpackModel(link)], [link, model]);
  for (const spoilt of [link.slice(0, -20), link.replace("1.", "2."), "1.!", ""]) {
    equal(await unpackModel(spoilt), undefined);
  }
  const draw = seeded(1);
  equal(await packModel({ name: "m", text: Array.from({ length: 2000 }, () => draw(1e9)).join() }), undefined);
});
