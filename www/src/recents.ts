/** The projects that this browser keeps, each as a saved snapshot. */

import { signal } from "@preact/signals";
import { type DBSchema, type IDBPDatabase, openDB } from "idb";

export interface Recent {
  name: string;
  files: number;
  languages: string[];
  saved: number;
  /** A blob is a handle, so listing projects does not read them. */
  snapshot: Blob;
}

interface Schema extends DBSchema {
  projects: { key: string; value: Recent };
}

/** The newest first. */
export const recents = signal<Recent[]>([]);

let opened: Promise<IDBPDatabase<Schema>> | undefined;

function database() {
  opened ??= openDB<Schema>("codegraph", 1, {
    upgrade: (db) => void db.createObjectStore("projects", { keyPath: "name" }),
  });
  return opened;
}

/** A browser that forbids storage simply has no recent projects. */
export async function loadRecents(): Promise<Recent[]> {
  const all = await database()
    .then((db) => db.getAll("projects"))
    .catch(() => []);
  recents.value = all.sort((a, b) => b.saved - a.saved);
  return recents.value;
}

export async function findRecent(name: string): Promise<Recent | undefined> {
  return (await loadRecents()).find((recent) => recent.name === name);
}

export async function remember(recent: Recent): Promise<void> {
  try {
    await (await database()).put("projects", recent);
  } catch (error) {
    // An older state must not reopen in place of the one that the user has just seen.
    await forget(recent.name);
    throw error;
  }
  await loadRecents();
}

export async function forget(name: string): Promise<void> {
  await (await database()).delete("projects", name);
  await loadRecents();
}
