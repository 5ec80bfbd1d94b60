// The Studio's editor. The model is always the text of a file: the engine reads it, and the lab shows the results.

import { type Lab, labs } from "../lab/lab.ts";
import { button, element, fill, saveFile } from "../page/dom.ts";
import { ask, type ModelSource, page, type Problem, Refusal, t } from "../page/page.ts";
import { problemText, trouble } from "../page/trouble.ts";
import { type Draft, type MapDraft, type TableDraft, textOf } from "./draft.ts";
import { type Editor, textEditor } from "./editor.ts";
import { History } from "./history.ts";
import { packModel, toBase64, unpackModel } from "./link.ts";
import { MapEditor } from "./map.ts";
import { overlaid, TableEditor } from "./table.ts";

type Starter = ModelSource & { title: string };

const FIRST_STARTER = "camp-mine.toml";
const TYPING_PAUSE_MS = 250;
const MAX_READ_BYTES = 20_000_000; // Well past the engine's limit, which it applies to the size that it is told.
const MOVES_ZH = '\n[names.zh]\nup = "上"\ndown = "下"\nleft = "左"\nright = "右"\n';
const NEW_MODELS: Record<string, ModelSource> = {
  table: { name: "model.csv", text: "state,action,next_state,probability,reward\nA,stay,A,1,0\nA,go,B,1,1\nB,,,,\n" },
  map: { name: "map.toml", text: 'gamma = 0.9\n\n[grid]\nmap = """\n....G\n.....\n.....\nS....\n"""\n' + MOVES_ZH },
};

const pause = () => new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));

class Studio {
  #history = new History(page.course);
  #drafts = new WeakMap<ModelSource, Draft>();
  #editor?: Editor;
  #asText = false;
  #starters?: Starter[];
  /** Counts what the reader has asked for, so that a slow file never replaces a later edit. */
  #wishes = 0;

  constructor(private readonly root: HTMLElement, private readonly lab: Lab) {
    const on = (selector: string, act: (found: HTMLElement) => unknown, event = "click") =>
      root.querySelectorAll<HTMLElement>(selector).forEach((found) => found.addEventListener(event, () => act(found)));
    on("[data-starters]", (menu) => this.#start(menu as HTMLSelectElement), "change");
    on("[type=file]", (field) => {
      this.#openFile((field as HTMLInputElement).files![0]);
      (field as HTMLInputElement).value = ""; // so that the same file can be opened again once it is corrected
    }, "change");
    on("[data-undo]", () => this.#travel(() => this.#history.undo()));
    on("[data-redo]", () => this.#travel(() => this.#history.redo()));
    on("[data-as-text]", (toggle) => (this.#asText = toggle.ariaPressed !== "true", this.#revisit()));
    on("[data-export-as]", (pressed) => this.#export(pressed.dataset.exportAs!));
    on("[data-link]", () => this.#share());
    page.root.addEventListener(
      "dragover",
      (event) => event.dataTransfer!.types.includes("Files") && event.preventDefault(),
    );
    page.root.addEventListener("drop", (event) => {
      if (event.dataTransfer!.files.length) event.preventDefault(), this.#openFile(event.dataTransfer!.files[0]);
    });
    page.root.addEventListener("address", () => page.host.query().has("model") && this.#begin());
    lab.holder.addEventListener("problems", (event) => this.#point((event as CustomEvent<Problem[]>).detail));
    lab.holder.addEventListener("settings", () => this.#keepDiscount());
    this.#begin();
  }

  #part<Found extends HTMLElement>(name: string): Found {
    return this.root.querySelector<Found>(`[data-${name}]`)!;
  }

  /** With the model in the link, or the one from last time, or a starter. */
  #begin(): void {
    const query = page.host.query();
    const packed = query.get("model");
    if (packed === null && !query.has("gamma")) this.#restoreDiscount();
    this.#open(async () => {
      const linked = packed === null ? undefined : await unpackModel(packed);
      this.#part("bad-link").hidden = packed === null || Boolean(linked);
      return linked ?? this.#history.current ??
        (await this.#listStarters()).find(({ name }) => name === FIRST_STARTER)!;
    }, () => {
      // The model is stored from here on. Left in the address, it would undo every edit at the next reload.
      const rest = page.host.query();
      if (rest.has("model")) rest.delete("model"), page.host.setQuery(rest);
      this.#drawEditor();
    });
  }

  async #listStarters(): Promise<Starter[]> {
    const starters = this.#starters ??= (await ask<{ starters: Starter[] }>({ operation: "studio.starters" })).starters;
    fill(this.#part("starter-list"), ...starters.map(({ name, title }) => element("option", { value: name }, title)));
    return starters;
  }

  /** Bring in a model that needs the engine's help to be shown. One that the engine refuses outright changes nothing. */
  #open(obtain: () => Promise<ModelSource> | ModelSource, opened: () => void): void {
    const wish = ++this.#wishes;
    this.#point([]);
    this.lab.setModel(async () => {
      const found = await obtain();
      if (wish !== this.#wishes) return found;
      const source = { name: found.name, text: found.text };
      const draft = this.#drafts.get(found) ?? await ask<Draft>({ operation: "studio.draft", source }, this.lab);
      if (wish !== this.#wishes) return found;
      this.#history.add(source);
      this.#drafts.set(this.#history.current!, draft);
      opened();
      this.#showHistory();
      return source;
    }).then(() => this.#starters ?? this.#listStarters()).catch(() => {}); // The lab reports an engine that has failed.
  }

  /** Another model altogether. A table has no discount, so it keeps the one on screen. */
  #replace(name: string, obtain: () => Promise<ModelSource> | ModelSource): void {
    this.#part("bad-link").hidden = true;
    page.host.setQuery(new URLSearchParams());
    this.#open(obtain, () => {
      const [query, { gamma }] = [page.host.query(), this.lab.settings];
      if (gamma && !/\.toml$/i.test(name)) query.set("gamma", gamma), page.host.setQuery(query);
      this.#drawEditor();
    });
  }

  #start(menu: HTMLSelectElement): void {
    const source = NEW_MODELS[menu.value] ?? this.#starters?.find(({ name }) => name === menu.value);
    menu.selectedIndex = 0;
    if (source) this.#replace(source.name, () => source);
  }

  #openFile(file?: File): void {
    if (!file) return;
    this.#replace(file.name, async () => {
      const bytes = file.size <= MAX_READ_BYTES ? await toBase64(file) : "";
      return ask<ModelSource>({ operation: "studio.decoded", name: file.name, size: file.size, bytes }, this.lab);
    });
  }

  #paste(text: string, row: number, column: number): void {
    const source = this.#history.current!;
    const draft = this.#drafts.get(source) as TableDraft;
    this.#open(async () => {
      const { cells } = await ask<{ cells: string[][] | null }>({ operation: "studio.pasted", text }, this.lab);
      if (!cells) return { name: "pasted.tsv", text };
      if (cells.some((each) => each.slice(draft.columns.length - column).some(Boolean))) {
        const [cause, hint] = [[t("The pasted cells do not fit the table.")], [t("Paste them further to the left.")]];
        throw new Refusal([{ cause, hint, field: null, line: null, column: null }]);
      }
      return { name: source.name, text: textOf(overlaid(draft, row, column, cells)) };
    }, () => this.#drawEditor(row));
  }

  /** Undo or redo. An edit leaves the settings alone, but another model comes back with its own discount. */
  #travel(step: () => void): void {
    const before = this.#history.current;
    step();
    if (this.#history.current === before) return;
    if (this.#history.current!.name !== before!.name) {
      page.host.setQuery(new URLSearchParams()), this.#restoreDiscount();
    }
    this.#revisit();
  }

  #keepDiscount(): void {
    this.#history.keepDiscount(page.host.query().get("gamma") ?? undefined);
  }

  #restoreDiscount(): void {
    const [query, gamma] = [page.host.query(), this.#history.current?.gamma];
    if (gamma) query.set("gamma", gamma), page.host.setQuery(query);
  }

  #revisit(): void {
    const source = this.#history.current;
    if (!source) return;
    this.#showHistory();
    this.#drawEditor();
    this.#open(() => source, () => this.#editor ?? this.#drawEditor());
  }

  /** An edit is stored at once, and solved when the typing pauses. */
  #edited(text: string, draft: Draft | undefined, run?: string): void {
    this.#history.add({ name: this.#history.current!.name, text }, run);
    const source = this.#history.current!;
    if (draft) this.#drafts.set(source, draft);
    this.#showHistory();
    this.#open(() => pause().then(() => source), () => {});
  }

  #drawEditor(row = 0): void {
    const source = this.#history.current!;
    const draft = this.#drafts.get(source);
    const onEdit = (next: TableDraft | MapDraft, run?: string) => this.#edited(textOf(next), next, run);
    if (this.#asText || draft?.form === "text") {
      this.#editor = textEditor(source.text, (text) => this.#edited(text, undefined, `text ${Date.now() >> 12}`));
    } else if (draft?.form === "table") {
      this.#editor = new TableEditor(draft, onEdit, (...where) => this.#paste(...where), row);
    } else {
      this.#editor = draft && new MapEditor(draft, onEdit, () => this.#history.current!.text);
    }
    fill(this.#part("editor"), this.#editor?.panel);
    this.#part("as-text").ariaPressed = String(this.#asText || draft?.form === "text");
  }

  #showHistory(): void {
    this.#keepDiscount();
    const { current, canUndo, canRedo, isSaved } = this.#history;
    this.#part("model-name").textContent = current?.name ?? "";
    this.#part("undo").ariaDisabled = String(!canUndo);
    this.#part("redo").ariaDisabled = String(!canRedo);
    this.#part("not-stored").hidden = isSaved;
    fill(this.#part("outcome"));
  }

  /** Say beside the editor what is wrong with the model, and where. */
  #point(problems: Problem[]): void {
    for (const field of this.#part("editor").querySelectorAll("[aria-invalid]")) field.ariaInvalid = null;
    const isAboutThis = this.lab.model?.text === this.#history.current?.text;
    const problem = isAboutThis ? problems.find(({ line }) => line) : undefined;
    const place = problem && (this.#editor?.point(problem, false) ?? t("Line @line", { line: problem.line! }));
    const go = () => {
      if (this.#editor?.point(problem!, true)) return;
      this.#asText = true;
      this.#drawEditor();
      this.#editor!.point(problem!, true);
    };
    const pointer = place && button(t("Go to the problem: @place", { place }), go, { class: "subtle" });
    fill(this.#part("place"), pointer && element("p", { class: "notice bad" }, problemText(problem!), pointer));
  }

  async #export(format: string): Promise<void> {
    try {
      const request = { ...this.lab.request, model: this.#history.current, operation: "studio.export", format };
      if (!request.model) return;
      const { name, text } = await ask<ModelSource>(request);
      saveFile(name, text);
      const loses = format === "csv" && /\.toml$/i.test(request.model.name);
      fill(
        this.#part("outcome"),
        loses && t("A CSV file holds the outcomes only. TOML also keeps the discount, start, costs, names and map."),
      );
    } catch (error) {
      fill(this.#part("outcome"), trouble(error, () => this.#export(format)));
    }
  }

  async #share(): Promise<void> {
    if (!this.#history.current) return;
    const packed = await packModel(this.#history.current);
    if (!packed) return fill(this.#part("outcome"), t("This model is too large for a link. Export it as a file."));
    const query = page.host.query();
    query.set("model", packed);
    const link = new URL(page.host.href(`${page.language}/${page.name}`, query.toString()), location.href).href;
    const field = element("input", {
      type: "text",
      readonly: true,
      value: link,
      "aria-label": t("Link to this model"),
    });
    fill(this.#part("outcome"), field);
    field.select();
    // Where the clipboard is forbidden, the link is still there to be copied by hand.
    navigator.clipboard?.writeText(link).then(() => field.after(t("Copied.")), () => {});
  }
}

export function startStudio(root: HTMLElement): void {
  new Studio(root, labs.get(root.closest("bl-lab")!)!);
}
