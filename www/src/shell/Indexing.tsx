import type { Progress } from "codegraph-wasm";
import { count, number } from "../format";
import logo from "../logo.svg";

/** Where each phase starts and ends on the bar, by its usual share of the time. */
const SPANS = { parsing: [0.05, 0.75], resolving: [0.75, 0.95], storing: [0.95, 0.95] } as const;

export function Indexing({ name, progress, cancel }: { name: string; progress?: Progress; cancel?(): void }) {
  const span = progress && progress.phase in SPANS ? SPANS[progress.phase as keyof typeof SPANS] : undefined;
  const share = progress?.total ? progress.current / progress.total : 0;
  return (
    <main class="indexing">
      <img src={logo} alt="" />
      <h1>Opening {name}</h1>
      <progress aria-label="Indexing" value={span ? span[0] + share * (span[1] - span[0]) : 0.02} />
      <p>{describe(progress)}</p>
      {cancel && (
        <button type="button" class="button" onClick={cancel}>
          Cancel
        </button>
      )}
    </main>
  );
}

function describe(progress?: Progress): string {
  switch (progress?.phase) {
    case undefined:
      return "Starting";
    case "loading":
      return "Loading the snapshot";
    case "unpacking":
      return "Unpacking the archive";
    case "scanning":
      return `Found ${count(progress.current, "source file")}`;
    case "parsing":
      return `Parsing ${number(progress.current)} of ${count(progress.total, "file")}`;
    case "resolving":
      return `Resolving calls in ${number(progress.current)} of ${count(progress.total, "file")}`;
    case "storing":
      return "Building the graph";
  }
}
