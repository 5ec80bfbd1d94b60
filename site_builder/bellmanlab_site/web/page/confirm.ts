// Ask before something that cannot be undone. The browser's own `confirm` is blocked in a platform's sandboxed frame.

import { button, element } from "./dom.ts";
import { page, t } from "./page.ts";

/** Resolves to whether the reader chose `action`. */
export function confirmed(question: string, action: string): Promise<boolean> {
  const dialog: HTMLDialogElement = element(
    "dialog",
    { class: "confirm", role: "alertdialog", "aria-label": question },
    element("p", {}, question),
    button(t("Cancel"), () => dialog.close(), { autofocus: true, "data-cancel": true }),
    button(action, () => dialog.close("yes"), { class: "primary", "data-confirm": true }),
  );
  page.root.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.onclose = () => (dialog.remove(), resolve(dialog.returnValue === "yes")));
}
