import { fromFiles } from "codegraph-wasm";
import { FileArchive, FolderOpen, Lock, Trash2 } from "lucide-preact";
import type { TargetedEvent } from "preact";
import { useState } from "preact/hooks";
import { isEdge } from "../backend";
import { ago, count, languageName } from "../format";
import logo from "../logo.svg";
import { canWorkOffline, keepOffline } from "../offline";
import { recents } from "../recents";
import { href } from "../route";
import { openDropped, openSample, remove } from "../session";
import { Hosted } from "./Hosted";
import { ThemeButton } from "./ThemeButton";

export function Welcome() {
  return (
    <div class="welcome">
      <header>
        <span class="brand">
          <img src={logo} alt="" /> codegraph
        </span>
        <ThemeButton />
      </header>
      <main>
        <h1>Understand a codebase in seconds</h1>
        <p class="lead">See how it is built, who calls what, and what a change would touch.</p>
        <section class="drop-zone" aria-label="Open a project">
          <Sketch />
          <h2>Drop a folder here</h2>
          <p>or a .zip, a .tar.gz or a saved snapshot</p>
          <div class="actions">
            <label class="button primary">
              <FolderOpen /> Choose a folder
              <input type="file" class="unseen" onChange={choose} {...{ webkitdirectory: true }} />
            </label>
            <label class="button">
              <FileArchive /> Choose a file
              <input type="file" class="unseen" onChange={choose} />
            </label>
          </div>
          <button type="button" class="link" onClick={openSample}>
            Try the sample: codegraph’s own source
          </button>
        </section>
        {isEdge && <Hosted />}
        <Recents />
      </main>
      <footer>
        <span>
          <Lock /> {isEdge ? "What you drop" : "Nothing is uploaded: your code"} stays in this browser.
        </span>
        {canWorkOffline && <OfflineButton />}
      </footer>
    </div>
  );
}

function choose({ currentTarget: input }: TargetedEvent<HTMLInputElement>) {
  openDropped(fromFiles([...(input.files ?? [])]));
  // Choosing the same folder again must count as a change.
  input.value = "";
}

function Recents() {
  if (recents.value.length === 0) return null;
  return (
    <section class="recents" aria-labelledby="recents">
      <h2 id="recents" class="heading">
        Recent projects
      </h2>
      <ul>
        {recents.value.map(({ name, files, languages, saved }) => (
          <li key={name}>
            <a href={href({ project: name })}>
              <strong>{name}</strong>
              <span>
                {count(files, "file")} · {languages.slice(0, 3).map(languageName).join(", ")}
              </span>
              <time>{ago(saved)}</time>
            </a>
            <button
              type="button"
              class="icon"
              aria-label={`Remove ${name}`}
              title="Remove"
              onClick={() => remove(name)}
            >
              <Trash2 />
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

function OfflineButton() {
  const [label, setLabel] = useState("Keep every language for offline use");
  const keep = async () => {
    setLabel("Downloading…");
    setLabel((await keepOffline("all")) ? "Every language works offline" : "The download failed; try again");
  };
  return (
    <button type="button" class="link" onClick={keep}>
      {label}
    </button>
  );
}

/** A symbol between its callers and callees. */
function Sketch() {
  const boxes = [
    [4, 10],
    [4, 58],
    [196, 0],
    [196, 34],
    [196, 68],
  ] as const;
  return (
    <svg class="sketch" viewBox="0 -1 264 92" aria-hidden="true">
      {boxes.map(([x, y]) => (
        <g key={`${x} ${y}`} class={`hue-${(x + y) % 7}`}>
          <path
            d={x < 100 ? `M68 ${y + 11}C84 ${y + 11} 84 45 100 45` : `M164 45C180 45 180 ${y + 11} 196 ${y + 11}`}
          />
          <rect x={x} y={y} width="64" height="22" rx="6" />
          <circle cx={x + 12} cy={y + 11} r="3.5" />
          <line x1={x + 23} x2={x + 53} y1={y + 11} y2={y + 11} />
        </g>
      ))}
      <g class="middle">
        <rect x="100" y="32" width="64" height="26" rx="7" />
        <line x1="113" x2="151" y1="45" y2="45" />
      </g>
    </svg>
  );
}
