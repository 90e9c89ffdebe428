/** The open project, and everything that opens, keeps or closes one. */

import { batch, computed, signal } from "@preact/signals";
import { CodeGraph, type Dropped, type Folder, type Progress, type Report } from "codegraph-wasm";
import { type Backend, isEdge, isNative, nativeBackend } from "./backend";
import { count, sentence } from "./format";
import { hostedBackend, hostedId, title } from "./hosted";
import { clearShelf } from "./knowledge/local";
import { keepOffline } from "./offline";
import { findRecent, forget, loadRecents, remember } from "./recents";
import { go, route } from "./route";
import type { Summary } from "./views";

export interface Project {
  name: string;
  backend: Backend;
  summary: Summary;
}

export interface Notice {
  tone: "error" | "warning" | "info";
  text: string;
}

/** The first screen has the network to itself for this long. */
const OFFLINE_DELAY_MS = 3000;

/** How often a visible page asks the native index whether it has changed. */
const LIVE_INTERVAL_MS = 500;

const loaded = signal<Project>();
export const opening = signal<{ name: string; progress?: Progress; cancel?(): void }>();
export const notice = signal<Notice>();

/** The project on the screen. It stays loaded behind the welcome screen, so that going forward is instant. */
export const project = computed(() => (loaded.value?.name === route.value.project ? loaded.value : undefined));

export const state = computed(() => {
  if (opening.value) return "indexing";
  if (notice.value?.tone === "error") return "error";
  return project.value ? "ready" : "empty";
});

export function start(): void {
  if (isNative) {
    opening.value = { name: "the project" };
    followNative();
    return;
  }
  loadRecents();
  setTimeout(() => keepOffline([]), OFFLINE_DELAY_MS);
  let shown: string | undefined;
  route.subscribe(({ project: name }) => {
    if (notice.peek()?.tone === "error") notice.value = undefined;
    if (name === shown) return;
    shown = name;
    opening.peek()?.cancel?.();
    if (name && name !== loaded.peek()?.name) reopen(name);
  });
}

export function openDropped(dropped: Dropped | undefined): void {
  if (!dropped) {
    notice.value = { tone: "error", text: "There are no files in that. Drop a folder, an archive or a snapshot." };
    return;
  }
  const name = dropped.name.replace(/(?<=.)\.(zip|tgz|tar|tar\.gz|codegraph)$/i, "");
  open(name, async () => dropped.source, true);
}

export function openSample(): void {
  const fetchSample = async () => {
    const response = await fetch(new URL("../generated/sample.tarz", import.meta.url)).catch(() => undefined);
    if (!response?.ok) throw new Error("it could not be downloaded; check the connection");
    return response.blob();
  };
  open("codegraph", fetchSample, true);
}

/** Does nothing for a project that is not on this page's server, and says whether it is. */
export function openHosted(name: string): boolean {
  const id = isEdge && hostedId(name);
  if (!id) return false;
  const backend = hostedBackend(id);
  const cancel = () => {
    opening.value = undefined;
  };
  const settle = (show: () => void) => opening.peek()?.cancel === cancel && batch(() => [show(), cancel()]);
  opening.value = { name: title(name), cancel };
  backend.json<Summary>("view_summary").then(
    (summary) =>
      settle(() => {
        loaded.peek()?.backend.close();
        loaded.value = { name, backend, summary };
      }),
    (error) =>
      settle(() => {
        notice.value = { tone: "error", text: `Cannot open ${title(name)}: ${sentence(error)}` };
      }),
  );
  return true;
}

function reopen(name: string): void {
  if (openHosted(name)) return;
  const stored = async () => {
    const recent = await findRecent(name);
    if (!recent) throw new Error("this browser does not keep it. Drop its folder again");
    return recent.snapshot;
  };
  open(name, stored, false);
}

/** The project that is open stays so until the new one is ready. */
async function open(name: string, getSource: () => Promise<Folder | Blob>, isNew: boolean): Promise<void> {
  opening.peek()?.cancel?.();
  const controller = new AbortController();
  const { signal } = controller;
  const cancel = () => {
    controller.abort();
    opening.value = undefined;
  };
  batch(() => {
    notice.value = undefined;
    opening.value = { name, cancel };
  });
  const began = performance.now();
  let graph: CodeGraph | undefined;
  try {
    const previous = isNew ? (await findRecent(name))?.snapshot : undefined;
    const onProgress = (progress: Progress) => {
      if (opening.peek()?.cancel === cancel) opening.value = { name, cancel, progress };
    };
    graph = await CodeGraph.open(await getSource(), { previous, onProgress, signal });
    const summary = await graph.json<Summary>("view_summary");
    signal.throwIfAborted();
    if (summary.files === 0) throw new Error(`it has no source files. codegraph reads ${summary.supported.join(", ")}`);

    const [opened, report] = [{ name, backend: graph, summary }, graph.report];
    loaded.peek()?.backend.close();
    batch(() => {
      loaded.value = opened;
      opening.value = undefined;
      if (route.peek().project !== name) go({ project: name });
      if (isNew) notice.value = { tone: "info", text: describe(report, summary, performance.now() - began) };
    });
    keepLanguages(summary);
    if (isNew || report.wasRebuilt) keep(opened);
  } catch (error) {
    graph?.close();
    if (signal.aborted) return;
    batch(() => {
      opening.value = undefined;
      notice.value = { tone: "error", text: `Cannot open ${name}: ${sentence(error)}` };
    });
  }
}

/** The service worker keeps a highlighter that passes through it. Without one, source is shown plain. */
async function keepLanguages({ languages }: Summary): Promise<void> {
  if (!(await keepOffline(languages.map((language) => language.grammar)))) return;
  const highlight = async ({ id }: { id: string }) => (await import("./source/syntax")).syntaxOf(id);
  await Promise.allSettled(languages.map(highlight));
}

function describe({ filesAdded, filesModified, filesRemoved, filesResolved }: Report, summary: Summary, ms: number) {
  const time = `${(ms / 1000).toFixed(1)} s`;
  if (filesAdded >= summary.files) return `Indexed ${count(summary.files, "file")} in ${time}.`;
  if (filesResolved + filesRemoved === 0)
    return `Opened ${count(summary.files, "file")} in ${time}, with nothing to parse.`;
  return `Updated in ${time}: ${filesAdded} added, ${filesModified} changed, ${filesRemoved} removed.`;
}

async function keep({ name, backend, summary }: Project): Promise<void> {
  const languages = summary.languages.map((language) => language.id);
  try {
    await remember({ name, files: summary.files, languages, saved: Date.now(), snapshot: await backend.save() });
  } catch (error) {
    if (loaded.peek()?.backend !== backend) return;
    const reason = (error as Error).name === "QuotaExceededError" ? "its storage is full." : sentence(error);
    const advice = "Remove a recent project, or save a snapshot.";
    notice.value = { tone: "warning", text: `This browser cannot keep ${name}: ${reason} ${advice}` };
  }
}

export async function remove(name: string): Promise<void> {
  if (loaded.peek()?.name === name) {
    loaded.peek()?.backend.close();
    loaded.value = undefined;
  }
  await Promise.all([forget(name), clearShelf(name)]);
}

export async function download({ name, backend }: Project, format: "snapshot" | "jsonl"): Promise<void> {
  try {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await backend.save(format));
    link.download = `${title(name)}.${format === "snapshot" ? "codegraph" : format}`;
    link.click();
    URL.revokeObjectURL(link.href);
  } catch (error) {
    notice.value = { tone: "error", text: `Cannot save ${name}: ${sentence(error)}` };
  }
}

/** Loads the native index, and again whenever it has changed. Every pane follows, since each depends on `project`. */
async function followNative(): Promise<void> {
  for (let seen: unknown; ; await new Promise((resolve) => setTimeout(resolve, LIVE_INTERVAL_MS))) {
    if (document.hidden && seen !== undefined) continue;
    try {
      const revision = await nativeBackend.json("view_revision");
      if (revision === seen) continue;
      const summary = await nativeBackend.json<Summary>("view_summary");
      batch(() => {
        loaded.value = { name: summary.name, backend: nativeBackend, summary };
        notice.value = undefined;
        if (route.peek().project !== summary.name) go({ project: summary.name }, "replace");
      });
      seen = revision;
    } catch (error) {
      notice.value = { tone: "error", text: sentence(error) };
      seen = null;
    }
    opening.value = undefined;
  }
}
