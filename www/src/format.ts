export function number(value: number): string {
  return value.toLocaleString("en");
}

export function count(value: number, noun: string): string {
  return `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function size(bytes: number): string {
  if (bytes < 1e3) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** An error's message, with a full stop. */
export function sentence(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).replace(/\.?$/, ".");
}

/** A file with its folder, since `index.ts` or `mod.rs` alone says nothing. */
export function pathEnd(path: string): string {
  return path.split("/").slice(-2).join("/");
}

/** About as many characters as a label on the graph has room for. */
const LABEL_LENGTH = 21;

/** Drops a path's first folders until it fits a label. Its end is what tells it from its neighbours. */
export function shortPath(path: string): string {
  const names = path.split("/");
  while (names.length > 1 && names.join("/").length > LABEL_LENGTH) names.shift();
  return names.join("/");
}

const SPELLINGS: Record<string, string> = {
  cpp: "C++",
  javascript: "JavaScript",
  jsx: "JSX",
  tsx: "TSX",
  typescript: "TypeScript",
};

export function languageName(id: string): string {
  return SPELLINGS[id] ?? id.charAt(0).toUpperCase() + id.slice(1);
}

export function ago(time: number): string {
  const minutes = (Date.now() - time) / 60_000;
  const words = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
  if (minutes < 1) return "just now";
  if (minutes < 60) return words.format(-Math.floor(minutes), "minute");
  return minutes < 1440
    ? words.format(-Math.floor(minutes / 60), "hour")
    : words.format(-Math.floor(minutes / 1440), "day");
}
