// The watchdog on a reader's program, with a worker and a clock that the test moves by hand.

import { mock } from "node:test";
import { Sandbox } from "../../site_builder/bellmanlab_site/web/code/sandbox.ts";
import { equal, settled } from "./support.ts";

Deno.test("a program that cannot be interrupted is ended soon after its time, and the next has a new Python", async () => {
  mock.timers.enable({ apis: ["setTimeout"] });
  const workers: { ended?: true; onmessage?: (event: { data: object }) => void }[] = [];
  const sandbox = new Sandbox(() => {
    const worker = { postMessage() {}, terminate: () => Object.assign(worker, { ended: true }) };
    workers.push(worker as object);
    return Promise.resolve(worker as unknown as Worker);
  });
  const hear = async (data: object) => (await settled(), workers.at(-1)!.onmessage!({ data }), settled());
  const [endless, next] = [
    sandbox.perform({ request: "", seconds: 10 }),
    sandbox.perform({ request: "", seconds: 10 }),
  ];

  mock.timers.tick(3_600_000); // Python's start is not charged to the program.
  await hear({ ready: true });
  mock.timers.tick(10_000);
  await settled();
  equal(workers[0].ended, undefined);
  mock.timers.tick(5_000);
  equal(await endless, { stopped: "time", restarted: true, deviceGaveOut: true });

  await hear({ ready: true });
  await hear({ reply: "1" });
  equal([await next, workers.map((each) => each.ended)], [{ reply: "1", restarted: false, deviceGaveOut: false }, [
    true,
    undefined,
  ]]);
  mock.timers.reset();
});
