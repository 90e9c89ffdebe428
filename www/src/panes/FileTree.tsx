import { ChevronRight, FileCode } from "lucide-preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { href } from "../route";
import { useView } from "../views";

interface Folder {
  folders: Map<string, Folder>;
  files: string[];
}

/** The project's files. `current` is a file or a folder, and the tree opens down to it. */
export function FileTree({ current = "" }: { current?: string }) {
  const paths = useView("view_paths", {}).data;
  const root = useMemo(() => treeOf(paths ?? []), [paths]);
  const nav = useRef<HTMLElement>(null);
  useEffect(() => nav.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" }), [current, root]);
  return (
    <nav ref={nav} class="side tree" aria-label="Files">
      <h2 class="heading">Files</h2>
      <Entries folder={root} prefix="" current={current} />
    </nav>
  );
}

interface Props {
  folder: Folder;
  /** The folder's path with its slash. */
  prefix: string;
  current: string;
}

function Entries({ folder, prefix, current }: Props) {
  return (
    <ul>
      {[...folder.folders].map(([name, child]) => (
        <Branch key={name} name={name} folder={child} prefix={`${prefix}${name}/`} current={current} />
      ))}
      {folder.files.map((name) => (
        <li key={name}>
          <a
            class="row"
            href={href({ view: "symbol", at: prefix + name })}
            title={name}
            aria-current={prefix + name === current ? "location" : undefined}
          >
            <FileCode />
            <span class="clip">{name}</span>
          </a>
        </li>
      ))}
    </ul>
  );
}

function Branch({ name, folder, prefix, current }: Props & { name: string }) {
  const leadsToCurrent = `${current}/`.startsWith(prefix);
  // What the user opened or closed holds until they go somewhere else inside the folder.
  const [choice, setChoice] = useState<{ isOpen: boolean; at: string }>();
  const isOpen = choice && (choice.at === current || !leadsToCurrent) ? choice.isOpen : leadsToCurrent;
  const path = prefix.slice(0, -1);
  return (
    <li>
      <div class="row" aria-current={path === current ? "location" : undefined}>
        <button
          type="button"
          aria-expanded={isOpen}
          aria-label={`Contents of ${name}`}
          onClick={() => setChoice({ isOpen: !isOpen, at: current })}
        >
          <ChevronRight />
        </button>
        <a class="clip" href={href({ view: "files", at: path })} title={name}>
          {name}
        </a>
      </div>
      {isOpen && <Entries folder={folder} prefix={prefix} current={current} />}
    </li>
  );
}

function treeOf(paths: string[]): Folder {
  const root: Folder = { folders: new Map(), files: [] };
  for (const path of paths) {
    const names = path.split("/");
    let folder = root;
    for (const name of names.slice(0, -1)) {
      const child = folder.folders.get(name) ?? { folders: new Map(), files: [] };
      folder.folders.set(name, child);
      folder = child;
    }
    folder.files.push(...names.slice(-1));
  }
  return root;
}
