/** The two ways in which a browser hands over files, as a `Folder`. */

import type { Folder } from "./types.js";

/** A folder, or one file that may be an archive or a snapshot. */
export interface Dropped {
  name: string;
  source: Folder | File;
}

/** What a file input chose, with or without `webkitdirectory`. */
export function fromFiles(files: File[]): Dropped | undefined {
  const [first] = files;
  if (!first) return undefined;
  if (!first.webkitRelativePath) {
    const loose = new Map(files.map((file) => [file.name, file]));
    return { name: joined(files), source: files.length === 1 ? first : folderOf(loose) };
  }
  const name = first.webkitRelativePath.slice(0, first.webkitRelativePath.indexOf("/"));
  return {
    name,
    source: folderOf(new Map(files.map((file) => [file.webkitRelativePath.slice(name.length + 1), file]))),
  };
}

/** What was dropped. Several folders make one project. Call it during the event: the data is gone afterwards. */
export function fromDrop(data: DataTransfer): Dropped | undefined {
  const entries = [...data.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return fromFiles([...data.files]);
  return { name: joined(entries), source: new DroppedFolder(entries) };
}

export function folderOf(files: Map<string, File>): Folder {
  const listings = new Map<string, Set<string>>();
  for (const path of files.keys()) {
    const parts = path.split("/");
    parts.forEach((part, depth) => {
      const folder = parts.slice(0, depth).join("/");
      const listing = listings.get(folder) ?? new Set();
      listings.set(folder, listing.add(depth + 1 < parts.length ? `${part}/` : part));
    });
  }
  return {
    list: async (paths) => paths.map((path) => [...(listings.get(path) ?? [])]),
    open: async (paths) => paths.map((path) => files.get(path)),
  };
}

export function join(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

function joined(items: { name: string }[]): string {
  const names = items.map((item) => item.name).sort();
  return names.length > 4 ? `${names[0]} and ${names.length - 1} more` : names.join(" + ");
}

/** Lists a folder only when it is asked to, so one that is ignored costs nothing. */
class DroppedFolder implements Folder {
  readonly #entries = new Map<string, FileSystemEntry>();
  readonly #root?: FileSystemDirectoryEntry;

  constructor(private readonly top: FileSystemEntry[]) {
    if (top.length === 1) this.#root = top[0] as FileSystemDirectoryEntry;
  }

  list(paths: string[]) {
    return Promise.all(paths.map((path) => this.#list(path).catch(() => undefined)));
  }

  open(paths: string[]) {
    return Promise.all(paths.map((path) => this.#open(path).catch(() => undefined)));
  }

  async #list(path: string): Promise<string[]> {
    const folder = path ? (this.#entries.get(path) as FileSystemDirectoryEntry) : this.#root;
    const entries = folder ? await readAll(folder.createReader()) : this.top;
    for (const entry of entries) this.#entries.set(join(path, entry.name), entry);
    return entries.map((entry) => (entry.isDirectory ? `${entry.name}/` : entry.name));
  }

  async #open(path: string): Promise<File | undefined> {
    const root = this.#root;
    // Settings files are asked for by path, in folders that are never listed.
    const entry =
      this.#entries.get(path) ??
      (root && (await new Promise((resolve, reject) => root.getFile(path, {}, resolve, reject))));
    return entry && new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
  }
}

/** A reader gives some entries at a time, and then none. */
async function readAll(reader: FileSystemDirectoryReader): Promise<FileSystemEntry[]> {
  const all: FileSystemEntry[] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return all;
    all.push(...some);
  }
}
