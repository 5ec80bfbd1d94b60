// The page's line to the worker, with a worker and a clock that the test moves by hand.

import { mock } from "node:test";
import { Engine, interruption } from "../../site_builder/bellmanlab_site/web/shell/engine.ts";
import { equal, settled } from "./support.ts";

class FakeWorker {
  asked: string[] = [];
  isEnded = false;
  onmessage?: (event: { data: object }) => void;
  postMessage(request: string): void {
    this.asked.push(JSON.parse(request).name);
  }
  terminate(): void {
    this.isEnded = true;
  }
}

function rig() {
  mock.timers.enable({ apis: ["setTimeout"] });
  const workers: FakeWorker[] = [];
  const outcomes: Record<string, unknown> = {};
  const engine = new Engine(() => Promise.resolve(workers[workers.length] = new FakeWorker()) as Promise<never>);
  return {
    engine,
    workers,
    outcomes,
    ask: (name: string, channel?: object) =>
      void engine.ask({ name }, channel).catch(interruption).then((outcome) => outcomes[name] = outcome),
    async hear(...messages: object[]) {
      for (const data of messages) await settled(), workers.at(-1)!.onmessage!({ data });
      await settled();
    },
    wait: (milliseconds: number) => (mock.timers.tick(milliseconds), settled()),
    [Symbol.dispose]: () => mock.timers.reset(),
  };
}

const [READY, BEGUN, LAB] = [{ ready: true }, { begun: true }, {}];

Deno.test("requests wait for Python and go one at a time, and a newer one supersedes one that waits", async () => {
  using line = rig();
  line.ask("mark"), line.ask("old view", LAB), line.ask("view", LAB);
  await line.hear(READY, BEGUN);
  equal(line.workers[0].asked, ["mark"]);
  await line.hear({ reply: "1" }, BEGUN, { reply: "2" });
  equal([line.outcomes, line.engine.isBusy], [{ "old view": "superseded", mark: 1, view: 2 }, false]);
});

for (const channel of [LAB, undefined]) {
  Deno.test(`a dead worker is replaced, and its request ${channel ? "for a view" : "to mark"} is answered`, async () => {
    using line = rig();
    line.ask("request", channel);
    await line.hear(READY);
    await line.wait(60_000);
    await line.hear(READY, BEGUN, { reply: "1" });
    equal([line.workers.map((each) => each.isEnded), line.outcomes], [[true, false], { request: 1 }]);
  });
}

Deno.test("a slow worker is left alone until its result is no longer wanted", async () => {
  using line = rig();
  line.ask("endless", LAB);
  await line.hear(READY, BEGUN);
  await line.wait(3_600_000);
  equal(line.workers.length, 1);
  line.ask("quick", LAB);
  await line.wait(60_000);
  await line.hear(READY, BEGUN, { reply: "1" });
  equal([line.workers.length, line.outcomes], [2, { endless: "superseded", quick: 1 }]);
});

Deno.test("stopping a lab loses no answer that waits to be marked", async () => {
  using line = rig();
  line.ask("endless", LAB), line.ask("mark");
  await line.hear(READY, BEGUN);
  line.engine.stop(LAB);
  await line.hear(READY, BEGUN, { reply: "1" });
  equal(line.outcomes, { endless: "stopped", mark: 1 });
});

Deno.test("after a failure every request is refused, until Python is started again", async () => {
  using line = rig();
  line.ask("waiting");
  await line.hear({ fatal: "503" });
  line.ask("later");
  line.engine.boot();
  line.ask("again");
  await line.hear(READY, BEGUN, { reply: "1" });
  equal(line.outcomes, { waiting: "failed", later: "failed", again: 1 });
});
