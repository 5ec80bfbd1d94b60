// Put requests to the real workers on the packed runtime, as a reader's browser will. It needs no permission: the
// runtime and the requests arrive on standard input as a pack, and each reply is a line of standard output.

import { Marker, Unmarked } from "../code/marking.ts";
import { Sandbox } from "../code/sandbox.ts";
import { moduleAddress, packedFiles } from "../shell/packing.ts";
import type { WorkerMessage } from "../shell/worker.ts";

const files = new Map(packedFiles(await new Response(Deno.stdin.readable).arrayBuffer()));
const text = (name: string) => new TextDecoder().decode(files.get(name));

// Without `process` and `Deno`, Pyodide takes the path that it takes in a browser.
const DISGUISE = "delete globalThis.process; delete globalThis.Deno;";

function launch(...further: string[]): Worker {
  const worker = new Worker(moduleAddress(DISGUISE + text("worker")), { type: "module" });
  const names = ["loader", "glue", "wasm", "core", "course", ...further];
  worker.postMessage(Object.fromEntries(names.map((name) => [name, files.get(name)!.slice().buffer])));
  return worker;
}

function answer(worker: Worker): Promise<WorkerMessage> {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => {
      if ("fatal" in data) reject(data.fatal);
      if ("ready" in data || "reply" in data) resolve(data);
    };
  });
}

let engine: Worker | undefined;

async function askEngine(request: object): Promise<unknown> {
  if (!engine) await answer(engine = launch());
  engine.postMessage(JSON.stringify(request));
  return JSON.parse((await answer(engine) as { reply: string }).reply);
}

const launchSandbox = () => Promise.resolve(launch("code"));
const marker = new Marker(new Sandbox(launchSandbox));
const cells = new Sandbox(launchSandbox);
let pageOfCells = "";

const stopped = (why = "") => ({ problems: [{ cause: [why === "time" ? "it went on too long" : "Python stopped"] }] });

// deno-lint-ignore no-explicit-any
async function reply(request: any): Promise<unknown> {
  if (request.operation === "code.mark") {
    return await marker.mark(request, request.program, request.program_steps).catch((error) => {
      if (!(error instanceof Unmarked)) throw error;
      return error.stopped ? stopped(error.stopped) : { problems: error.problems };
    });
  }
  if (request.operation !== "code.cell") return await askEngine(request);
  if (request.page !== pageOfCells) cells.close();
  pageOfCells = request.page;
  const result = await cells.perform({ request: JSON.stringify(request), seconds: request.seconds, keep: true });
  return result.reply ? JSON.parse(result.reply) : stopped(result.stopped);
}

// No worker is told the password, so nothing that a worker prints can pass for a reply.
for (const request of JSON.parse(text("requests"))) {
  console.log(`\n${text("password")}${JSON.stringify(await reply(request))}`);
}
Deno.exit();
