/** Read-only source in which every resolved name is a link to its definition. */

import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, type Text } from "@codemirror/state";
import { Decoration, EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { symbolHref } from "../route";
import type { Source } from "../views";
import { syntaxOf } from "./syntax";
import { theme } from "./theme";

export interface Focus {
  /** The view scrolls only when this changes, so an update of the file leaves the reader where they are. */
  key: string;
  /** The first and last line of the symbol. */
  lines?: readonly [number, number];
  /** The one line to point at. */
  line?: number;
}

const [syntax, marks] = [new Compartment(), new Compartment()];

export class Viewer {
  readonly #view: EditorView;
  #source?: Source;
  #key?: string;

  constructor(host: HTMLElement) {
    // In a shadow root the editor adopts its styles. Elsewhere it adds a `<style>`, which the page's policy forbids.
    const root = host.attachShadow({ mode: "open" });
    this.#view = new EditorView({ parent: root, root });
  }

  show(source: Source, { key, lines, line }: Focus): void {
    const view = this.#view;
    if (source !== this.#source) this.#load(source);
    const { doc } = view.state;
    const start = (number: number) => doc.line(Math.min(Math.max(number, 1), doc.lines)).from;
    const [first, last] = lines ?? [1, 0];
    const rows = Array.from({ length: last - first + 1 }, (_, offset) =>
      Decoration.line({ class: "inside" }).range(start(first + offset)),
    );
    if (line) rows.push(Decoration.line({ class: "site" }).range(start(line)));
    const scroll = EditorView.scrollIntoView(
      start(line ?? first),
      line ? { y: "center" } : { y: "start", yMargin: 40 },
    );
    const highlight = marks.reconfigure(EditorView.decorations.of(Decoration.set(rows, true)));
    view.dispatch({ effects: key === this.#key ? highlight : [highlight, scroll] });
    this.#key = key;
  }

  destroy(): void {
    this.#view.destroy();
  }

  #load(source: Source): void {
    const view = this.#view;
    const position = source.path === this.#source?.path ? view.scrollSnapshot() : [];
    this.#source = source;
    const doc = view.state.toText(source.text);
    const extensions = [
      EditorState.readOnly.of(true),
      EditorView.editable.of(false),
      EditorView.contentAttributes.of({ tabindex: "0", "aria-label": source.path }),
      lineNumbers(),
      highlightSpecialChars(),
      search({ top: true }),
      keymap.of(searchKeymap),
      theme,
      links(source, doc),
      syntax.of([]),
      marks.of([]),
    ];
    view.setState(EditorState.create({ doc, extensions }));
    view.dispatch({ effects: position });
    // Without its syntax the text is plain, and still of use.
    syntaxOf(source.language).then(
      (support) => source === this.#source && view.dispatch({ effects: syntax.reconfigure(support) }),
      () => {},
    );
  }
}

function links({ links, targets }: Source, doc: Text): Extension {
  const anchors = targets.map(({ id, kind, qualifiedName, filePath, startLine }) => {
    const title = `${kind} ${qualifiedName}\n${filePath}:${startLine}`;
    return Decoration.mark({ tagName: "a", attributes: { href: symbolHref(id), title } });
  });
  const ranges = links.flatMap(([line, from, to, target]) => {
    const start = doc.line(line).from;
    return anchors[target]?.range(start + from, start + to) ?? [];
  });
  return EditorView.decorations.of(Decoration.set(ranges, true));
}
