/** The viewer's looks, in the page's own colours, so that it follows the theme. */

import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.self, tags.processingInstruction], color: "var(--hue-3)" },
  { tag: [tags.string, tags.regexp, tags.character], color: "var(--hue-6)" },
  { tag: [tags.number, tags.bool, tags.null, tags.atom], color: "var(--hue-2)" },
  { tag: [tags.typeName, tags.className, tags.namespace, tags.tagName], color: "var(--hue-1)" },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName), tags.macroName], color: "var(--hue-0)" },
  { tag: [tags.comment, tags.meta], color: "var(--faint)" },
]);

const control = {
  font: "inherit",
  color: "inherit",
  background: "var(--panel)",
  border: "1px solid var(--line)",
  borderRadius: "6px",
};

const frame = EditorView.theme({
  "&": { height: "100%", fontSize: "12.5px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": {
    fontFamily: "var(--mono)",
    lineHeight: "1.6",
    fontVariantLigatures: "none",
    scrollbarWidth: "thin",
  },
  ".cm-gutters": { background: "var(--panel)", color: "var(--faint)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 12px 0 16px" },
  ".cm-line": { padding: "0 12px" },
  ".inside": { background: "var(--wash)", boxShadow: "inset 2px 0 var(--accent)" },
  ".site": { background: "var(--lit-wash)" },
  a: {
    color: "inherit",
    textDecoration: "underline dotted var(--edge)",
    textUnderlineOffset: "3px",
    borderRadius: "3px",
  },
  "a:hover": { textDecoration: "underline var(--accent)", background: "var(--selected)" },
  ".cm-panels": { background: "var(--ground)", color: "inherit", borderColor: "var(--line)" },
  ".cm-textfield, .cm-button": control,
  ".cm-searchMatch": { background: "var(--lit-wash)", outline: "1px solid var(--lit)" },
});

export const theme = [frame, syntaxHighlighting(colours)];
