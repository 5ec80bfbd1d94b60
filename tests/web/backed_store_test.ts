// What comes back after `localStorage` is cleared, and what must not.

import { ReaderRecord } from "../../site_builder/bellmanlab_site/web/record/record.ts";
import { BackedStore } from "../../site_builder/bellmanlab_site/web/shell/backed_store.ts";
import { type Backup, indexedBackup } from "../../site_builder/bellmanlab_site/web/shell/backup.ts";
import { scopeAt, scopeOfUnnamed } from "../../site_builder/bellmanlab_site/web/shell/store.ts";
import { equal, newBrowser, ok, settled, storedText } from "./support.ts";

const [A, B] = ["bellmanlab/1/c/a", "bellmanlab-notes/1/c/b"];
const clear = () => newBrowser();

/** A browser whose tabs hear only what the test tells them. A reading of the backup arrives when `delay` resolves. */
function browser(items: Record<string, string> = {}) {
  newBrowser(items);
  const groups: Record<string, Map<string, string>> = {};
  const backupOf = (group: string): Backup => {
    const saved = groups[group] ??= new Map();
    return {
      read: () => Promise.all([new Map(saved), self.delay]).then(([read]) => read),
      write(changes) {
        for (const [key, text] of changes) text === undefined ? saved.delete(key) : saved.set(key, text);
        return Promise.resolve();
      },
    };
  };
  function tab(scope = "", isLasting = true, backup = backupOf) {
    const window = new EventTarget();
    Object.assign(globalThis, {
      addEventListener: window.addEventListener.bind(window),
      setTimeout: (act: () => void) => self.timeOut = act,
      clearTimeout() {},
    });
    const hear = (name: string, fields: object) => {
      window.dispatchEvent(Object.assign(new Event(name), fields));
      return settled();
    };
    return Object.assign(new BackedStore(scope, isLasting, backup), { hear });
  }
  async function visit(...settings: Parameters<typeof tab>) {
    await settled();
    const store = tab(...settings);
    await store.open();
    await settled();
    return store;
  }
  const self = { tab, visit, delay: undefined as Promise<unknown> | undefined, timeOut() {} };
  return self;
}

Deno.test("what was kept comes back, and not what was erased or is the platform's", async () => {
  const { visit } = browser({ "moodle/cache": "old" });
  const first = await visit();
  first.set(A, "1"), first.set(B, "2");
  await settled();
  first.set(B, undefined);
  clear();
  await visit();
  equal({ ...localStorage }, { [A]: "1", "bellmanlab-intact": "yes" });
});

Deno.test("what earlier releases stored opens whole, and is backed up", async () => {
  for (const format of [1, 2]) {
    const items: Record<string, string> = JSON.parse(storedText(`browser-store-${format}.json`));
    const { visit } = browser(items);
    await visit();
    clear();
    const store = await visit();
    for (const [key, text] of Object.entries(items)) if (key !== "bellmanlab-theme") equal(store.get(key), text);
  }
});

Deno.test("a returning reader does not wait for the backup", async () => {
  const here = browser({ [A]: "1" });
  await here.visit();
  here.delay = new Promise(() => {});
  equal((await here.visit()).get(A), "1");
});

Deno.test("an open page never sees the store empty", async () => {
  const store = await browser({ [A]: "1" }).visit();
  const seen = new Set();
  store.addEventListener("change", () => seen.add(`${store.keys("bellmanlab/")} ${store.get(A)}`));
  clear();
  store.set(B, "before the news has come");
  await store.hear("storage", { key: null });
  equal([...seen], [`${A} 1`]);
  equal([localStorage.getItem(A), localStorage.getItem(B)], ["1", "before the news has come"]);
});

Deno.test("a tab that missed another's changes does not undo them", async () => {
  for (const [event, fields] of [["storage", { key: null }], ["pageshow", { persisted: true }]] as const) {
    const { visit } = browser({ [A]: "old", [B]: "erased" });
    const [stale, other] = [await visit(), await visit()];
    other.set(A, "new"), other.set(B, undefined);
    stale.set(`${A}2`, "its own");
    await settled();
    clear();
    await stale.hear(event, fields);
    equal([stale.get(A), stale.get(B), stale.get(`${A}2`)], ["new", undefined, "its own"]);
  }
});

Deno.test("what is erased while the backup is being read stays erased, whichever tab reads first", async () => {
  for (const order of [[0, 1], [1, 0]]) {
    const here = browser({ [A]: "1" });
    const tabs = [await here.visit(), await here.visit()];
    clear();
    const readings = tabs.map((tab) => {
      const reading = Promise.withResolvers<void>();
      here.delay = reading.promise;
      tab.hear("storage", { key: null });
      return reading;
    });
    tabs[0].set(A, undefined);
    for (const place of order) readings[place].resolve(), await settled();
    equal(tabs.map((tab) => tab.get(A)), [undefined, undefined]);
    clear();
    equal((await here.visit()).get(A), undefined);
  }
});

Deno.test("a reading that began before an erasure and a clearing is not put back", async () => {
  const here = browser({ [A]: "1", [B]: "2" });
  await here.visit();
  const reading = Promise.withResolvers<void>();
  here.delay = reading.promise;
  (await here.visit()).set(A, undefined);
  await settled();
  clear();
  reading.resolve();
  await settled();
  equal([localStorage.getItem(A), localStorage.getItem(B)], [null, "2"]);
});

Deno.test("the backup follows what a page of an earlier release changes", async () => {
  const { visit } = browser({ [A]: "1", [B]: "2" });
  await visit();
  localStorage.removeItem(A);
  const open = await visit();
  localStorage.setItem(B, "3");
  await open.hear("storage", { key: B, newValue: "3" });
  clear();
  const later = await visit();
  equal([later.get(A), later.get(B)], [undefined, "3"]);
});

Deno.test("clearing the site's data, backup and all, is not undone by an open tab", async () => {
  let saved = new Map([[A, "1"]]);
  const backup = () => ({ read: () => Promise.resolve(saved), write: () => Promise.resolve() });
  const store = await browser().visit("", true, backup);
  equal(store.get(A), "1");
  clear(), saved = new Map();
  await store.hear("storage", { key: null });
  equal(store.get(A), undefined);
});

Deno.test("without IndexedDB the store works, and a visit that cannot read the backup leaves it whole", async () => {
  const { visit } = browser({ [A]: "1" });
  await visit();
  clear();
  const store = await visit("", true, indexedBackup); // Deno has none.
  ok(store.set(B, "2") && store.set(`${B}2`, "erased in another tab"));
  localStorage.removeItem(`${B}2`);
  await store.hear("storage", { key: `${B}2`, newValue: null });
  equal(store.keys(B), [B]);
  const later = await visit();
  equal([later.get(A), later.get(B)], ["1", "2"]);
});

Deno.test("a backup that is slow does not hold the page, which gets the answers when they come", async () => {
  const here = browser(JSON.parse(storedText("browser-store-2.json")));
  const course = Object.keys(localStorage).find((key) => key.includes("/entry/"))!.split("/")[2];
  const { entries } = new ReaderRecord(course, await here.visit());
  clear();
  const reading = Promise.withResolvers<void>();
  here.delay = reading.promise;
  const store = here.tab();
  const opened = store.open();
  here.timeOut();
  await opened;
  const record = new ReaderRecord(course, store);
  ok(entries.length && !record.entries.length);
  reading.resolve();
  await settled();
  equal(record.entries, entries);
});

Deno.test("what finds no room is still shown, and stays in the backup", async () => {
  const { visit } = browser({ [A]: "1" });
  await visit();
  clear();
  Object.defineProperty(localStorage, "setItem", { value: () => JSON.parse("full") });
  equal((await visit()).get(A), "1");
  clear();
  equal((await visit()).get(A), "1");
});

Deno.test("an attempt comes back only when it is opened, and without what a review changed", async () => {
  const [{ visit }, attempt] = [browser(), "bellmanlab-attempt/s1/0000abcd/"];
  (await visit(attempt)).set(A, "1");
  (await visit(attempt, false)).set(A, "in a review");
  await visit();
  clear();
  await visit();
  equal(Object.keys(localStorage), ["bellmanlab-intact"]);
  equal((await visit(attempt)).get(A), "1");
});

Deno.test("a course with no id does not take over again what was erased, and finds its renamed file's work", async () => {
  const [erased, kept] = ["bellmanlab/1/course/entry/x", "bellmanlab/1/course/entry/y"];
  const { tab } = browser({ [erased]: "1", [kept]: "2" });
  const open = async (place: string) => {
    const store = tab(scopeAt(place));
    await store.open(() => scopeOfUnnamed(place, "Title"));
    await settled();
    return store;
  };
  (await open("/a.html")).set(erased, undefined);
  for (const place of ["/a.html", "/renamed.html"]) {
    await settled();
    clear();
    equal((await open(place)).keys("bellmanlab/"), [kept]);
  }
});
