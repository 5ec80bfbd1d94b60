// The Studio's editor. The model is always the text of a file: the engine reads it, and the lab shows the results.

import { type Lab, labs } from "../lab/lab.ts";
import { button, element, fill } from "../page/dom.ts";
import { ask, type ModelSource, page, type Problem, Refusal, t } from "../page/page.ts";
import { problemText } from "../page/trouble.ts";
import type { Draft, MapDraft, Reading, TableDraft, Tools } from "./draft.ts";
import { type Editor, TextEditor } from "./editor.ts";
import { startExports } from "./exports.ts";
import { History, type Version } from "./history.ts";
import { toBase64, unpackModel } from "./link.ts";
import { MapEditor } from "./map.ts";
import { restoreSettings, setSettings, settingsNow } from "./settings.ts";
import { overlaid, TableEditor } from "./table.ts";

type Starter = ModelSource & { title: string };
/** For a text that was typed, the engine also gives the name and text that the file should have. */
type Drafted = ModelSource & { draft: Draft };
type Written = { text: string; reading: Reading; notice: string };
/** Stops a task that the reader has overtaken with a later one. */
type Wanted = <Value>(work: Value | Promise<Value>) => Promise<Value>;

const FIRST_STARTER = "camp-mine.toml";
const TYPING_PAUSE_MS = 250;
const MAX_READ_BYTES = 20_000_000; // Well past the engine's limit, which it applies to the size that it is told.
const MOVES_ZH = '\n[names.zh]\nup = "上"\ndown = "下"\nleft = "左"\nright = "右"\n';
const NEW_MODELS: Record<string, ModelSource> = {
  table: { name: "model.csv", text: "state,action,next_state,probability,reward\nA,stay,A,1,0\nA,go,B,1,1\nB,,,,\n" },
  costs: { name: "costs.csv", text: "state,action,next_state,probability,cost\nA,stay,A,1,1\nA,go,B,1,3\nB,,,,\n" },
  map: { name: "map.toml", text: 'gamma = 0.9\n\n[grid]\nmap = """\n....G\n.....\n.....\nS....\n"""\n' + MOVES_ZH },
};

const pause = () => new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
const sourceOf = ({ name, text }: ModelSource) => ({ name, text });

class Studio {
  #history = new History(page.course, page.host.store, page.host.session);
  #drafts = new WeakMap<Version, Draft>();
  #editor?: Editor;
  #tools: Tools = { row: 0, brush: "#" };
  #asText = false;
  #starters?: Starter[];
  /** Counts what the reader has asked for, so that a slow file never replaces a later edit. */
  #wishes = 0;
  /** Whether the model has changed since the reader last changed a setting. */
  #isNewToSettings = false;
  #left = page.signal;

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
    page.root.addEventListener(
      "dragover",
      (event) => event.dataTransfer!.types.includes("Files") && event.preventDefault(),
    );
    page.root.addEventListener("drop", (event) => {
      if (event.dataTransfer!.files.length) event.preventDefault(), this.#openFile(event.dataTransfer!.files[0]);
    });
    page.root.addEventListener("address", () => this.#begin());
    lab.holder.addEventListener("problems", (event) => this.#refused((event as CustomEvent<Problem[]>).detail));
    lab.holder.addEventListener("settings", () => (this.#isNewToSettings = false, this.#keepSettings()));
    startExports(root, lab, () => this.#present());
    this.#begin();
  }

  #part<Found extends HTMLElement>(name: string): Found {
    return this.root.querySelector<Found>(`[data-${name}]`)!;
  }

  get #draft(): Draft | undefined {
    return this.#history.current && this.#drafts.get(this.#history.current);
  }

  /** Do something to the model, and then solve it. If the engine refuses that outright, nothing changes. */
  #work(task: (wanted: Wanted) => Promise<unknown>): void {
    const wish = ++this.#wishes;
    const wanted: Wanted = async (work) => {
      const value = await work;
      return wish === this.#wishes && !this.#left.aborted ? value : new Promise(() => {});
    };
    this.#point([]);
    this.lab.setModel(async () => {
      await task(wanted);
      await this.#read(wanted);
      this.#isNewToSettings = true;
      if (!this.#editor) this.#drawEditor();
      this.#showHistory();
      return sourceOf(this.#history.current!);
    }).then(() => this.#starters ?? this.#listStarters()).catch(() => {}); // The lab reports an engine that has failed.
  }

  /** Have the engine complete the present version: its text if it was edited in cells, and otherwise its draft. */
  async #read(wanted: Wanted): Promise<void> {
    const version = this.#history.current!;
    const { name, edited } = version;
    if (edited) {
      const request = { operation: "studio.written", name, draft: edited };
      const { text, reading, notice } = await wanted(ask<Written>(request, this.lab));
      this.#drafts.set(version, { ...edited, ...reading } as Draft);
      this.#history.amend({ text, edited: undefined });
      fill(this.#part("dropped"), notice && element("p", { class: "notice" }, notice));
    } else if (!this.#drafts.has(version)) {
      this.#drafts.set(version, (await wanted(this.#drafted(version))).draft);
    }
  }

  #drafted(source: ModelSource, typed = false, minimise = false): Promise<Drafted> {
    return ask<Drafted>({ operation: "studio.draft", source: sourceOf(source), typed, minimise }, this.lab);
  }

  /** The model as it stands, with any edit that the engine has not yet been given. */
  async #present(): Promise<ModelSource | undefined> {
    const version = this.#history.current;
    if (!version?.edited) return version && sourceOf(version);
    const { name, edited: draft } = version;
    return { name, text: (await ask<Written>({ operation: "studio.written", name, draft })).text };
  }

  /** With the model in the link, or the one from last time, or a starter. */
  #begin(): void {
    const query = settingsNow();
    const packed = query.get("model");
    // The model is stored from here on. Left in the address, it would undo every edit at the next reload.
    query.delete("model");
    this.#work(async (wanted) => {
      const linked = packed === null ? undefined : await wanted(unpackModel(packed));
      this.#part("bad-link").hidden = packed === null || Boolean(linked);
      if (linked || !this.#history.current) {
        const source = linked ?? (await wanted(this.#listStarters())).find(({ name }) => name === FIRST_STARTER)!;
        await this.#bringIn(source, wanted, query);
      } else {
        if (packed !== null) setSettings(query, this.#history.current);
        restoreSettings(this.#history.current);
        this.#keepDiscount();
      }
    });
  }

  async #listStarters(): Promise<Starter[]> {
    const starters = this.#starters ??= (await ask<{ starters: Starter[] }>({ operation: "studio.starters" })).starters;
    fill(this.#part("starter-list"), ...starters.map(({ name, title }) => element("option", { value: name }, title)));
    return starters;
  }

  /** Another model altogether. */
  async #bringIn(source: ModelSource, wanted: Wanted, settings?: URLSearchParams): Promise<void> {
    const { draft } = await wanted(this.#drafted(source));
    this.#history.open(source);
    this.#drafts.set(this.#history.current!, draft);
    this.#startSettings(draft, settings);
    [this.#editor, this.#tools.row] = [undefined, 0];
    fill(this.#part("dropped"));
  }

  /** Unless settings are given they start afresh, but a model with no discount keeps the one on screen. */
  #startSettings({ hasDiscount }: Draft, given?: URLSearchParams): void {
    const gamma = page.host.query().get("gamma") ?? this.lab.settings.gamma;
    setSettings(given ?? new URLSearchParams(gamma && !hasDiscount ? { gamma } : {}), this.#history.current!);
    this.#keepDiscount();
  }

  #start(menu: HTMLSelectElement): void {
    const source = NEW_MODELS[menu.value] ?? this.#starters?.find(({ name }) => name === menu.value);
    menu.selectedIndex = 0;
    this.#part("bad-link").hidden = true;
    if (source) this.#work((wanted) => this.#bringIn(source, wanted));
  }

  #openFile(file?: File): void {
    if (!file) return;
    this.#part("bad-link").hidden = true;
    this.#work(async (wanted) => {
      const bytes = file.size <= MAX_READ_BYTES ? await wanted(toBase64(file)) : "";
      const request = { operation: "studio.decoded", name: file.name, size: file.size, bytes };
      await this.#bringIn(await wanted(ask<ModelSource>(request, this.lab)), wanted);
    });
  }

  #paste(text: string, draft: TableDraft, row: number, column: number): void {
    this.#work(async (wanted) => {
      type Pasted = { source?: ModelSource; cells: string[][]; areRows: boolean };
      const { source, cells, areRows } = await wanted(ask<Pasted>({ operation: "studio.pasted", text }, this.lab));
      if (source) return this.#bringIn(source, wanted);
      const left = areRows ? Math.min(column, Math.max(0, draft.columns.length - cells[0].length)) : column;
      if (cells.some((each) => each.slice(draft.columns.length - left).some(Boolean))) {
        const [cause, hint] = [[t("The pasted cells do not fit the table.")], [t("Paste them further to the left.")]];
        throw new Refusal([{ cause, hint, field: null, line: null, column: null }]);
      }
      this.#history.edit({ edited: overlaid(draft, row, left, cells) });
      this.#drawEditor();
    });
  }

  /** Undo or redo. An edit leaves the settings alone, but another model comes back with its own discount. */
  #travel(step: () => void): void {
    const before = this.#history.current;
    step();
    const now = this.#history.current!;
    if (now === before) return;
    if (now.model !== before!.model) setSettings(new URLSearchParams(now.gamma ? { gamma: now.gamma } : {}), now);
    this.#keepDiscount();
    fill(this.#part("dropped"));
    this.#revisit();
  }

  /** A model with no discount of its own keeps the one on screen, even if that was another model's default. */
  #keepSettings(): void {
    if (!this.#history.current) return;
    const query = settingsNow();
    if (this.#draft && !this.#draft.hasDiscount) query.set("gamma", this.lab.settings.gamma);
    setSettings(query, this.#history.current);
    this.#keepDiscount();
  }

  #keepDiscount(): void {
    this.#history.amend({ gamma: page.host.query().get("gamma") ?? undefined });
  }

  #revisit(): void {
    if (!this.#history.current) return;
    this.#showHistory();
    this.#drawEditor();
    this.#work(async () => {});
  }

  /** An edit is stored at once, and solved when the typing pauses. */
  #edited(edited: TableDraft | MapDraft, run?: object): void {
    this.#history.edit({ edited }, run);
    this.#showHistory();
    this.#work((wanted) => wanted(pause()));
  }

  /** The text may now be of another format, or lack a header that the engine then supplies. */
  #typed(editor: TextEditor, text: string, run: object, minimise?: boolean): void {
    this.#history.edit({ text }, run);
    this.#showHistory();
    this.#work(async (wanted) => {
      await wanted(pause());
      const { draft, ...source } = await wanted(this.#drafted(this.#history.current!, true, minimise));
      const isRenamed = source.name !== this.#history.current!.name;
      this.#history.amend(source);
      this.#drafts.set(this.#history.current!, draft);
      editor.complete(source.text);
      if (isRenamed) this.#startSettings(draft);
    });
  }

  /** Leaves no editor if the engine has first to read or write the file. */
  #drawEditor(): void {
    const version = this.#history.current!;
    const draft = version.edited ?? this.#draft;
    const asText = this.#asText || draft?.form === "text";
    const onEdit = (next: TableDraft | MapDraft, run?: object) => this.#edited(next, run);
    if (asText) {
      const onTyped = (text: string, run: object) => this.#typed(editor, text, run, draft?.minimise);
      const editor: TextEditor = new TextEditor(version.text, onTyped);
      this.#editor = version.edited ? undefined : editor;
    } else if (draft?.form === "table") {
      this.#editor = new TableEditor(draft, this.#tools, onEdit, (...where) => this.#paste(...where));
    } else {
      this.#editor = draft && new MapEditor(draft as MapDraft, this.#tools, onEdit);
    }
    // Until there is a new editor the old one stays, out of reach, so that the page does not jump.
    this.#part("editor").inert = !this.#editor;
    if (this.#editor) fill(this.#part("editor"), this.#editor.panel);
    this.#part("as-text").ariaPressed = String(asText);
  }

  #showHistory(): void {
    const { current, canUndo, canRedo, isSaved } = this.#history;
    this.#part("model-name").textContent = current?.name ?? "";
    this.#part("undo").ariaDisabled = String(!canUndo);
    this.#part("redo").ariaDisabled = String(!canRedo);
    this.#part("not-stored").hidden = isSaved;
    fill(this.#part("outcome"));
  }

  /** A setting that the changed model has no use for, such as a budget on an action that is gone, is reset. */
  #refused(problems: Problem[]): void {
    const query = settingsNow();
    const unfit = problems.map(({ field }) => field!).filter((field) => field !== "gamma" && query.has(field));
    if (!this.#isNewToSettings || !unfit.length) return this.#point(problems);
    for (const field of unfit) query.delete(field);
    setSettings(query, this.#history.current!);
    this.#work(async () => {});
  }

  /** Say beside the editor what is wrong with the model, and where. */
  #point(problems: Problem[]): void {
    for (const field of this.#part("editor").querySelectorAll("[aria-invalid]")) field.ariaInvalid = null;
    const isAboutThis = this.lab.model?.text === this.#history.current?.text;
    const problem = isAboutThis ? problems.find(({ line }) => line) : undefined;
    if (!problem) return fill(this.#part("place"));
    const place = this.#editor?.point(problem, this.#draft, false);
    const go = () => {
      if (!place) this.#asText = true, this.#drawEditor();
      this.#editor?.point(problem, this.#draft, true);
    };
    const words = place ? t("Go to the problem: @place", { place }) : t("Show it in the file's text");
    const pointer = button(words, go, { class: "subtle" });
    fill(this.#part("place"), element("p", { class: "notice bad" }, problemText(problem), pointer));
  }
}

export function startStudio(root: HTMLElement): void {
  new Studio(root, labs.get(root.closest("bl-lab")!) as Lab);
}
