// The editor's own bundle, which a page loads only when the reader comes to some code.

import { createEditor } from "prism-code-editor";
import {
  addEditorHotkey,
  editHistory,
  indentSelectedLines,
  insertLineAndIndent,
  toggleComment,
} from "prism-code-editor/commands";
import "prism-code-editor/languages/python";
import "prism-code-editor/prism/languages/python";
import { insertText } from "prism-code-editor/utils";
import type { Editor } from "./field.ts";

const INDENT = 4;

globalThis.createCodeEditor = (holder, value): Editor => {
  const editor = createEditor(holder, { language: "python", value, tabSize: INDENT }, editHistory());
  const { textarea } = editor;
  // While an input method is composing, the keys are its own.
  const keys: Record<string, () => boolean | undefined> = {
    "mod+]": () => indentSelectedLines(editor),
    "mod+[": () => indentSelectedLines(editor, true),
    "mod+/": () => toggleComment(editor),
  };
  for (const [key, command] of Object.entries(keys)) {
    addEditorHotkey(editor, key, (_, event) => !event.isComposing && command());
  }
  // A phone's keyboard does not say which key was pressed, only what it is about to do.
  textarea.addEventListener("beforeinput", (event) => {
    const [start, end] = editor.getSelection();
    const before = editor.value.slice(editor.value.slice(0, start).lastIndexOf("\n") + 1, start);
    if (!event.isTrusted || !event.cancelable || event.isComposing) return;
    if (event.inputType === "insertLineBreak") {
      // The command leaves a plain line break at the very end to the browser.
      if (insertLineAndIndent(editor)) event.preventDefault();
    } else if (event.inputType === "deleteContentBackward" && start === end && /^ +$/.test(before)) {
      event.preventDefault();
      insertText(editor, "", start - (before.length % INDENT || INDENT), start);
    }
  });
  return {
    textarea,
    line: (number) => editor.lines[number],
    replace: (text) => insertText(editor, text, 0, editor.value.length, 0),
    show(text) {
      editor.setOptions({ value: text });
    },
    insert: (text) => insertText(editor, text),
    indent: (less) => indentSelectedLines(editor, less),
  };
};
