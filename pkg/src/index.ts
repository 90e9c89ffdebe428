/** The codegraph indexer for a web page. All work happens in workers, and no file leaves the browser. */

export { type Dropped, fromDrop, fromFiles } from "./folders.js";
export { CodeGraph, CodeGraph as default, type OpenOptions } from "./graph.js";
export type * from "./library.js";
export type { Folder, Progress, Report } from "./types.js";
