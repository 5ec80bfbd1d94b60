// Ask before something that cannot be undone. The browser's own `confirm` is blocked in a platform's sandboxed frame.

import { button, element } from "./dom.ts";
import { page, t } from "./page.ts";

/** A button's words, and the attributes that name it. */
type Action = [words: string, attributes: Record<string, string | boolean>];

/** Resolves to the name of the action that the reader chose, unless they cancelled. */
export function chosen<Name extends string>(
  paragraphs: string[],
  actions: Partial<Record<Name, Action>>,
): Promise<Name | undefined> {
  const dialog: HTMLDialogElement = element(
    "dialog",
    { class: "confirm", role: "alertdialog", "aria-label": paragraphs.join(" ") },
    ...paragraphs.map((words) => element("p", {}, words)),
    button(t("Cancel"), () => dialog.close(), { autofocus: true, "data-cancel": true }),
    ...Object.entries(actions as Record<Name, Action>).map(([name, action]) => {
      const [words, attributes] = action as Action;
      return button(words, () => dialog.close(name), attributes);
    }),
  );
  page.root.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.onclose = () => (dialog.remove(), resolve(dialog.returnValue as Name || undefined))
  );
}

/** Resolves to whether the reader chose `action`. */
export async function confirmed(question: string | string[], action: string): Promise<boolean> {
  return Boolean(await chosen([question].flat(), { yes: [action, { class: "primary", "data-confirm": true }] }));
}
