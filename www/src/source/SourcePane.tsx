import { useEffect, useRef, useState } from "preact/hooks";
import { sentence } from "../format";
import { type Details, useView } from "../views";
import type { Viewer } from "./viewer";

/** The source around a symbol, or around a `site` that mentions another one. */
export function SourcePane({ symbol, site }: { symbol: Details; site?: string }) {
  const [, sitePath, siteLine] = /^(.*):(\d+)$/s.exec(site ?? "") ?? [];
  const path = sitePath ?? symbol.filePath;
  const { data: source, error, isCurrent } = useView("view_source", { file: path });
  const host = useRef<HTMLDivElement>(null);
  const [viewer, setViewer] = useState<Viewer>();
  const [fault, setFault] = useState<string>();

  useEffect(() => {
    // The editor is most of the app's script, and the first screen does not need it.
    const made = import("./viewer").then(({ Viewer }) => host.current && new Viewer(host.current));
    made.then(
      (viewer) => setViewer(viewer ?? undefined),
      (error) => setFault(sentence(error)),
    );
    return () =>
      void made.then(
        (viewer) => viewer?.destroy(),
        () => {},
      );
  }, []);
  useEffect(() => {
    if (!source || !isCurrent) return;
    const lines =
      symbol.kind === "file" || path !== symbol.filePath ? undefined : ([symbol.startLine, symbol.endLine] as const);
    viewer?.show(source, { key: `${symbol.id} ${site}`, lines, line: siteLine ? Number(siteLine) : undefined });
  }, [viewer, source, isCurrent, symbol, site]);

  return (
    <section class="source" aria-label="Source">
      <div class="bar">
        <span class="place">
          <bdi>{path}</bdi>
        </span>
      </div>
      {(error ?? fault) && <p class="message">{error ?? fault}</p>}
      <div ref={host} class="viewer" hidden={Boolean(error)} />
    </section>
  );
}
