/** One symbol or file: its graph above its source, with its details beside them. */

import { useState } from "preact/hooks";
import { Graph } from "../graph/Graph";
import { ConceptsOf } from "../knowledge/Concepts";
import { go, href, route } from "../route";
import { SearchBox } from "../shell/SearchBox";
import { SourcePane } from "../source/SourcePane";
import { type Answer, type Details, useView } from "../views";
import { Badge, kindName, Name } from "./Badge";
import { Groups } from "./Groups";

const LENSES = [
  ["neighbours", "Neighbours", "What uses it, and what it uses"],
  ["impact", "Impact", "What a change to it can reach"],
  ["path", "Path", "The calls that lead from it to another symbol"],
] as const;

/** The graph's share of the height, in percent. */
const SPLIT = { start: 48, least: 0, most: 90, step: 5 };

export function SymbolView({ symbol: { data: symbol, error } }: { symbol: Answer<Details> }) {
  const { at, lens = "neighbours", to, site } = route.value;
  const scene = useView("view_around", { symbol: at, lens, to });
  const [split, setSplit] = useState(SPLIT.start);
  if (error) return <main class="centre message">{error}</main>;
  return (
    <>
      <main class="centre" style={{ "--split": `${split}%` }}>
        <div class="bar">
          <span class="subject">
            {symbol && <Badge kind={symbol.kind} />}
            {symbol && <Name symbol={symbol} />}
          </span>
          {lens === "path" && (
            <SearchBox label="Path to…" onChoose={({ id }) => go({ view: "symbol", at, lens, to: id })} />
          )}
          <nav class="segments" aria-label="What the graph shows">
            {LENSES.map(([name, label, meaning]) => (
              <a
                key={name}
                href={href({ view: "symbol", at, lens: name })}
                title={meaning}
                aria-current={name === lens ? "true" : undefined}
              >
                {label}
              </a>
            ))}
          </nav>
        </div>
        <Graph scene={scene} />
        <Splitter value={split} onChange={(value) => setSplit(Math.min(SPLIT.most, Math.max(SPLIT.least, value)))} />
        {symbol && <SourcePane symbol={symbol} site={site} />}
      </main>
      <aside class="details" aria-label="Details" key={symbol?.id}>
        {symbol && <Heading {...symbol} />}
        {symbol && <ConceptsOf {...symbol} />}
        <Groups groups={(lens === "neighbours" ? symbol : scene.data)?.groups ?? []} />
      </aside>
    </>
  );
}

function Heading({ kind, name, filePath, startLine, endLine, signature, docstring }: Details) {
  const folder = filePath.slice(0, Math.max(0, filePath.lastIndexOf("/")));
  return (
    <header>
      <p class="kind">{kindName(kind)}</p>
      <h2>{name}</h2>
      <a
        class="location"
        href={href(kind === "file" ? { view: "files", at: folder } : { view: "symbol", at: filePath })}
      >
        {filePath}
        {kind !== "file" && `:${startLine}${endLine > startLine ? `–${endLine}` : ""}`}
      </a>
      {signature && <pre class="signature">{signature}</pre>}
      {docstring && <p class="doc">{docstring}</p>}
    </header>
  );
}

function Splitter({ value, onChange }: { value: number; onChange(value: number): void }) {
  return (
    <hr
      class="splitter"
      tabIndex={0}
      aria-label="Height of the graph"
      aria-valuenow={Math.round(value)}
      onKeyDown={({ key }) => onChange(value + SPLIT.step * ({ ArrowDown: 1, ArrowUp: -1 }[key] ?? 0))}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget: line, pointerId, clientY }) => {
        const [graph, all] = [line.previousElementSibling, line.parentElement];
        if (!line.hasPointerCapture(pointerId) || !graph || !all) return;
        onChange((100 * (clientY - graph.getBoundingClientRect().top)) / all.clientHeight);
      }}
    />
  );
}
