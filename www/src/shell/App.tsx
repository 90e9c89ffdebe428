import { fromDrop } from "codegraph-wasm";
import { CircleAlert, CircleCheck, X } from "lucide-preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { isNative } from "../backend";
import { addDropped } from "../knowledge/shelf";
import { route } from "../route";
import { notice, openDropped, opening, project } from "../session";
import { Indexing } from "./Indexing";
import { Welcome } from "./Welcome";
import { Workspace } from "./Workspace";

/** Good news leaves by itself. Bad news stays until it is read. */
const INFO_MS = 5000;

export function App() {
  const isDragging = useDrop();
  const current = project.value;
  return (
    <>
      {opening.value ? (
        <Indexing {...opening.value} />
      ) : current ? (
        <Workspace key={current.name} project={current} />
      ) : (
        !isNative && <Welcome />
      )}
      {isDragging && <div class="drop-veil">{isAddingSources() ? "Drop to add as a source" : "Drop to open"}</div>}
      <Notice />
    </>
  );
}

const isAddingSources = () => project.value !== undefined && route.value.view === "sources";

/** The whole window takes a drop. It tells whether files are being dragged over it. */
function useDrop(): boolean {
  const [depth, setDepth] = useState(0);
  // An ordinary effect comes a frame late, and the browser would open a file that is dropped before then.
  useLayoutEffect(() => {
    const on = (type: "dragenter" | "dragover" | "dragleave" | "drop", action?: (data: DataTransfer) => void) =>
      addEventListener(type, (event) => {
        if (!event.dataTransfer?.types.includes("Files") || (isNative && !isAddingSources())) return;
        event.preventDefault();
        action?.(event.dataTransfer);
      });
    // Each element that the pointer crosses is entered before the last one is left.
    on("dragenter", () => setDepth((depth) => depth + 1));
    on("dragleave", () => setDepth((depth) => Math.max(0, depth - 1)));
    on("dragover");
    on("drop", (data) => {
      setDepth(0);
      (isAddingSources() ? addDropped : openDropped)(fromDrop(data));
    });
  }, []);
  return depth > 0;
}

function Notice() {
  const current = notice.value;
  const dismiss = () => {
    notice.value = undefined;
  };
  useEffect(() => {
    const timer = current?.tone === "info" ? setTimeout(dismiss, INFO_MS) : undefined;
    return () => clearTimeout(timer);
  }, [current]);
  if (!current) return null;
  return (
    <div class={`notice ${current.tone}`} role={current.tone === "info" ? "status" : "alert"}>
      {current.tone === "info" ? <CircleCheck /> : <CircleAlert />}
      <p>{current.text}</p>
      <button type="button" class="icon" aria-label="Dismiss" onClick={dismiss}>
        <X />
      </button>
    </div>
  );
}
