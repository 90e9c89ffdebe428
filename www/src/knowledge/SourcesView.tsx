/** What the project knows beyond its code: its sources, their files, a search of them, and its concepts. */

import { fromFiles } from "codegraph-wasm";
import { FilePlus, FolderPlus, RefreshCw, Trash2 } from "lucide-preact";
import type { TargetedEvent } from "preact";
import { isNative } from "../backend";
import { ago, count, size } from "../format";
import { go, href, type Route, route } from "../route";
import { ConceptList, useConcepts } from "./Concepts";
import { addDropped, change, type Listed, type Source, useShelf } from "./shelf";

const PANES = [
  ["sources", "Sources"],
  ["files", "Files"],
  ["search", "Search"],
  ["concepts", "Concepts"],
] as const;

/** A page stays quick with this many rows. A search reaches the rest. */
const MAX_ROWS = 2000;

const place = (more: Route): Route => ({ view: "sources", ...more });

export function SourcesView() {
  const { pane = "sources", at, document } = route.value;
  const { data: sources = [], error } = useShelf((shelf) => shelf.sources(), [pane]);
  const source = sources.find((it) => it.name === at)?.name;
  const shown = source ?? sources[0]?.name;
  return (
    <main class="centre knowledge">
      <div class="bar">
        <nav class="segments" aria-label="Knowledge">
          {PANES.map(([name, label]) => (
            <a key={name} href={href(place({ pane: name }))} aria-current={name === pane ? "true" : undefined}>
              {label}
            </a>
          ))}
        </nav>
        {(pane === "files" || pane === "search") && sources.length > 0 && (
          <select
            aria-label="Source"
            value={pane === "files" ? shown : (source ?? "")}
            onChange={({ currentTarget }) => go(place({ pane, at: currentTarget.value, query: route.value.query }))}
          >
            {pane === "search" && <option value="">All sources</option>}
            {sources.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        )}
      </div>
      <div class="pane">
        {error ? (
          <p class="faint">{error}</p>
        ) : pane === "concepts" ? (
          <Concepts />
        ) : pane === "sources" || shown === undefined ? (
          <Sources sources={sources} />
        ) : pane === "search" ? (
          <Search source={source} />
        ) : document ? (
          <Text key={`${shown}/${document}`} source={shown} path={document} />
        ) : (
          <Files key={shown} source={shown} />
        )}
      </div>
    </main>
  );
}

function Sources({ sources }: { sources: Source[] }) {
  const choose = ({ currentTarget: input }: TargetedEvent<HTMLInputElement>) => {
    addDropped(fromFiles([...(input.files ?? [])]));
    input.value = "";
  };
  const button = (verb: "Re-index" | "Remove", name: string) => {
    const act = () =>
      change(`${verb.toLowerCase()} ${name}`, async (shelf) => {
        await (verb === "Remove" ? shelf.remove(name) : shelf.reindex?.(name));
        return verb === "Remove" ? `Removed ${name}. Its files are untouched.` : `Re-indexed ${name}.`;
      });
    return (
      <button type="button" class="icon" aria-label={`${verb} ${name}`} title={verb} onClick={act}>
        {verb === "Remove" ? <Trash2 /> : <RefreshCw />}
      </button>
    );
  };
  return (
    <>
      <section class="drop-zone" aria-label="Add a source">
        <h2>Drop documents here</h2>
        <p>Text is searched in full, and other files by name. Drop a source again to bring it up to date.</p>
        <div class="actions">
          <label class="button">
            <FolderPlus /> Add a folder
            <input type="file" class="unseen" onChange={choose} {...{ webkitdirectory: true }} />
          </label>
          <label class="button">
            <FilePlus /> Add files
            <input type="file" class="unseen" multiple onChange={choose} />
          </label>
        </div>
      </section>
      <ul class="rows" aria-label="Sources">
        {sources.map(({ name, place: from, files, size: bytes, indexed }) => (
          <li key={name}>
            <a href={href(place({ pane: "files", at: name }))}>{name}</a>
            <span class="faint">
              {[from, count(files, "file"), size(bytes), ago(Date.parse(indexed))].filter(Boolean).join(" · ")}
            </span>
            {from && button("Re-index", name)}
            {button("Remove", name)}
          </li>
        ))}
      </ul>
    </>
  );
}

function FileLink({ source, file, label }: { source: string; file: Listed; label: string }) {
  return (
    <>
      {file.kind === "text" ? (
        <a href={href(place({ pane: "files", at: source, document: file.path }))}>{label}</a>
      ) : (
        <span>{label}</span>
      )}
      <span class="faint">
        {file.kind} · {size(file.size)}
      </span>
    </>
  );
}

function Files({ source }: { source: string }) {
  const { data: files = [], error } = useShelf((shelf) => shelf.files(source));
  return (
    <ul class="rows" aria-label="Files of the source">
      {error && <li>{error}</li>}
      {files.slice(0, MAX_ROWS).map((file) => (
        <li key={file.path}>
          <FileLink source={source} file={file} label={file.path} />
        </li>
      ))}
      {files.length > MAX_ROWS && <li>{count(files.length - MAX_ROWS, "more file")}, which Search finds</li>}
    </ul>
  );
}

function Text({ source, path }: { source: string; path: string }) {
  const { data: lines = [], error } = useShelf((shelf) => shelf.lines(source, path));
  const line = Number(route.value.line ?? 0);
  const first = Math.max(1, Math.min(line - MAX_ROWS / 2, lines.length - MAX_ROWS + 1));
  const next = first + MAX_ROWS;
  const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: "center" });
  return (
    <section aria-label="Text">
      <h2>{error ?? path}</h2>
      <ol class="lines" start={first}>
        {lines.slice(first - 1, next - 1).map((text, index) => (
          <li key={first + index}>{first + index === line ? <mark ref={reveal}>{text}</mark> : text}</li>
        ))}
      </ol>
      {next <= lines.length && <a href={href({ ...route.value, line: String(next) })}>Read on</a>}
    </section>
  );
}

function Search({ source }: { source?: string }) {
  const { query = "" } = route.value;
  const { data: hits = [], error } = useShelf(
    async (shelf) => (query.trim() ? shelf.search(query, source) : []),
    [query, source],
  );
  return (
    <>
      <input
        type="search"
        aria-label="Search the sources"
        placeholder="Search the sources"
        value={query}
        onInput={({ currentTarget }) =>
          go(place({ pane: "search", at: source, query: currentTarget.value }), "replace")
        }
      />
      <ul class="rows" aria-label="Matches">
        {query.trim() && hits.length === 0 && <li class="faint">{error ?? "No file matches."}</li>}
        {hits.map((hit) => (
          <li key={`${hit.source}/${hit.path}`}>
            <FileLink source={hit.source} file={hit} label={`${hit.source}: ${hit.path}`} />
            {hit.snippets.map(({ line, parts }) => (
              <a
                key={line}
                class="snippet"
                href={href(place({ pane: "files", at: hit.source, document: hit.path, line: String(line) }))}
              >
                <span class="faint">{line}</span>{" "}
                {parts.map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part))}
              </a>
            ))}
          </li>
        ))}
      </ul>
    </>
  );
}

function Concepts() {
  const { data: concepts, error } = useConcepts();
  if (concepts?.length) return <ConceptList concepts={concepts} />;
  const advice = isNative ? "`codegraph concept save` makes one." : "Drop a file from `codegraph export-memory` here.";
  return <p class="faint">{error ?? (concepts && `There are no concepts. ${advice}`)}</p>;
}
