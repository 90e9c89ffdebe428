/** Files that can be listed without being read. Paths are relative, with `/` between their parts; the root is `""`. */
export interface Folder<Item = File> {
  /** The entries of each folder, with a slash after each subfolder, or nothing for one that cannot be listed. */
  list(paths: string[]): Promise<(string[] | undefined)[]>;
  /** Nothing for a file that is missing or cannot be opened. */
  open(paths: string[]): Promise<(Item | undefined)[]>;
}

export interface Progress {
  phase: "unpacking" | "loading" | "scanning" | "parsing" | "resolving" | "storing";
  current: number;
  /** Zero while it is not known. */
  total: number;
}

/** What indexing did. A snapshot that was only loaded has zeros. */
export interface Report {
  filesAdded: number;
  filesModified: number;
  filesRemoved: number;
  filesSkipped: number;
  filesResolved: number;
  /** The snapshot was from another version, and its sources had to be parsed. Saving it again spares that. */
  wasRebuilt: boolean;
}
