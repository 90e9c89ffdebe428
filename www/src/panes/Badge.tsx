import { Boxes, FileCode, Folder } from "lucide-preact";
import type { Brief } from "../views";

const ICONS = { part: Boxes, folder: Folder, file: FileCode };

/** Each kind's letter and colour. Kinds that play the same role share a colour. */
const MARKS: Record<string, [letter: string, hue: number]> = {
  function: ["f", 0],
  method: ["m", 0],
  component: ["c", 0],
  route: ["r", 3],
  class: ["C", 2],
  struct: ["S", 2],
  union: ["U", 2],
  enum: ["E", 2],
  interface: ["I", 1],
  trait: ["T", 1],
  protocol: ["P", 1],
  type_alias: ["t", 1],
  module: ["M", 5],
  namespace: ["N", 5],
  property: ["p", 4],
  field: ["v", 4],
  variable: ["v", 4],
  constant: ["k", 4],
  enum_member: ["e", 4],
};

const HUES = 7;

/** `place` colours a part, the same in the list and on the graph. */
export function Badge({ kind, place }: { kind: string; place?: number }) {
  const Icon = ICONS[kind as keyof typeof ICONS];
  const [letter, hue] = MARKS[kind] ?? ["", kind === "part" ? (place ?? 0) % HUES : kind === "folder" ? 4 : "none"];
  return (
    <span class={`badge hue-${hue}`} role="img" aria-label={kindName(kind)} title={kindName(kind)}>
      {Icon ? <Icon /> : letter}
    </span>
  );
}

export function kindName(kind: string): string {
  return kind.replace("_", " ");
}

/** The name of what a symbol is inside of, unless that is only its file. */
export function ownerOf({ name, qualifiedName, kind }: Brief): string | undefined {
  return kind === "file" ? undefined : qualifiedName.slice(0, -name.length).split("::").at(-2);
}

/** A symbol's name after its owner's, which is fainter and gives way first. */
export function Name({ symbol }: { symbol: Brief }) {
  const [owner, { name }] = [ownerOf(symbol), symbol];
  return (
    <span class="name">
      {owner && <span class="owner">{owner}.</span>}
      <span>{name}</span>
    </span>
  );
}
