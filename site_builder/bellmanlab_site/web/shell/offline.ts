// The offline file's script: show the page that the address names, from the payloads in the file itself.

import { Engine } from "./engine.ts";
import { boot, commonHost, type Host, parsed, preferredLanguage, RUNTIME, start } from "./host.ts";
import { fromBase64, gunzip, moduleAddress, unpackText } from "./packing.ts";
import { Platform } from "./platform.ts";
import { decoded, encodePath, type Pages, Router, withParts } from "./router.ts";
import { scopeAt, scopeOfUnnamed } from "./store.ts";

interface Site {
  homes: Record<string, string>;
  types: Record<string, string>;
  needPython: string[];
  unnamed: boolean;
  scorm: boolean;
}

const site: Site = JSON.parse(document.querySelector("script[data-site]")!.textContent!);
const find = (name: string) => document.querySelector(`script[data-name="${CSS.escape(name)}"]`);

/** This script runs while the rest of the file is still being read. A payload is whole once something follows it. */
async function payload(name: string): Promise<string> {
  if (!find(name)?.nextElementSibling) await parsed;
  const element = find(name);
  if (element?.nextElementSibling) return element.textContent!;
  document.documentElement.classList.add("incomplete");
  throw new Error(`${name} is missing from the file`);
}

const resource = async (name: string) => unpackText(await payload(name));

/** Images and linked files are stored once, however many pages and languages use them. */
function fillAttachments(): void {
  document.querySelectorAll<HTMLElement>("[data-attachment]").forEach(async (holder) => {
    const name = `attachment/${holder.dataset.attachment}`;
    delete holder.dataset.attachment;
    const packed = await payload(name).catch(() => "");
    if (!packed) return;
    const file = await gunzip(new Response(fromBase64(packed)), site.types[name] ?? undefined).blob();
    holder.setAttribute(holder.matches("img") ? "src" : "href", URL.createObjectURL(file));
  });
}

let app: Promise<void> | undefined;

async function script(name: string): Promise<void> {
  document.head.append(Object.assign(document.createElement("script"), { text: await resource(name) }));
}

const pages: Pages = {
  read(url) {
    if (url.href.split("#")[0] !== location.href.split("#")[0]) return undefined;
    const [, path, query = "", anchor] = /^#?\/?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/s.exec(url.hash)!;
    // Mail and chat programs write the second # as %23.
    const [name, escapedAnchor] = find(`page/${decoded(path)}`) ? [path] : path.split("%23");
    const home = site.homes[name.split("/")[0]] ?? site.homes[preferredLanguage(Object.keys(site.homes))];
    return {
      page: find(`page/${decoded(name)}`) ? decoded(name) : home,
      query,
      anchor: decoded(anchor ?? escapedAnchor),
    };
  },
  href: (page, query, anchor) => withParts(`#/${encodePath(page)}`, query, anchor),
  async load(page) {
    const html = await resource(`page/${page}`);
    return () => {
      holder.innerHTML = html;
      const { lang, dataset } = holder.firstElementChild as HTMLElement;
      [document.documentElement.lang, document.title] = [lang, dataset.title!];
    };
  },
  async start(page) {
    const started = holder.firstElementChild;
    const opened = host.store.open(() => isUnnamed && scopeOfUnnamed(location.pathname, title));
    if (site.needPython.includes(page)) await boot(host);
    await (app ??= script("app"));
    await opened;
    if (holder.firstElementChild === started) start(host);
  },
};

const holder = document.querySelector<HTMLElement>("#pages")!;
const router = new Router(pages);
const platform = site.scorm ? Platform.connect() : undefined;
const isUnnamed = site.unnamed && !platform;
const { title } = document; // Each page puts its own in its place.
const host: Host = {
  ...commonHost(pages, router, platform?.scope ?? (isUnnamed ? scopeAt(location.pathname) : ""), platform?.isRecording),
  platform,
  engine: new Engine(() => host.launch()),
  async launch(...further) {
    const worker = new Worker(moduleAddress(await resource("worker")), { type: "module" });
    const pieces: Record<string, ArrayBuffer> = {};
    for (const name of [...RUNTIME, ...further]) {
      pieces[name] = fromBase64(await payload(name)).buffer;
    }
    worker.postMessage(pieces, Object.values(pieces));
    return worker;
  },
  resource,
  script,
};

if (document.documentElement.classList.contains("scripted")) {
  document.documentElement.classList.add("started");
  new MutationObserver(fillAttachments).observe(holder, { childList: true, subtree: true });
  parsed.then(() => find("end") ?? document.documentElement.classList.add("incomplete"));
  router.begin();
} else {
  document.querySelectorAll("noscript").forEach((text) => text.outerHTML = text.textContent!);
}
