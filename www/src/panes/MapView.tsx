/** The Architecture and Files views: a map that opens level by level. */

import { ChevronRight } from "lucide-preact";
import { Fragment } from "preact";
import { count, languageName, number, shortPath } from "../format";
import { Graph } from "../graph/Graph";
import { href } from "../route";
import type { Project } from "../session";
import { type Summary, useView } from "../views";
import { Badge } from "./Badge";
import { Groups } from "./Groups";

/** The panel stays quick on a project that skips thousands of files. */
const SKIPS_SHOWN = 200;

export function MapView({ view, at = "", project }: { view: string; at?: string; project: Project }) {
  const isFiles = view === "files";
  const scene = useView(isFiles ? "view_folder" : "view_architecture", isFiles ? { path: at } : { part: at });
  const steps = !at ? [] : isFiles ? at.split("/") : [at];
  const link = (depth: number) =>
    href({ view: isFiles ? "files" : "architecture", at: steps.slice(0, depth).join("/") });
  return (
    <>
      <main class="centre">
        <nav class="bar crumbs" aria-label="Level">
          {[isFiles ? project.name : "Architecture", ...steps].map((step, depth) => (
            <Fragment key={link(depth)}>
              {depth > 0 && <ChevronRight />}
              <a href={link(depth)} aria-current={depth === steps.length ? "location" : undefined}>
                {step}
              </a>
            </Fragment>
          ))}
        </nav>
        <Graph scene={scene} />
      </main>
      <aside class="details" aria-label="Details" key={at}>
        {at ? (
          <header>
            <p class="kind">{isFiles ? "folder" : "part"}</p>
            <h2>{steps.at(-1)}</h2>
          </header>
        ) : (
          <Overview name={project.name} summary={project.summary} />
        )}
        <Groups groups={scene.data?.groups ?? []} />
        {!at && <Omissions summary={project.summary} />}
      </aside>
    </>
  );
}

export function PartList({ current }: { current?: string }) {
  const parts = useView("view_architecture", { part: "" }).data?.cards ?? [];
  return (
    <nav class="side" aria-label="Parts">
      <h2 class="heading">Parts</h2>
      <ul>
        {parts.map(({ key, label, size, kind }, place) => (
          <li key={key}>
            <a
              class="row"
              href={href({ view: "architecture", at: key })}
              title={key}
              aria-current={key === current ? "location" : undefined}
            >
              <Badge kind={kind} place={place} />
              <span class="clip">{shortPath(label)}</span>
              <span class="tally" title="Symbols">
                {number(size)}
              </span>
            </a>
          </li>
        ))}
      </ul>
    </nav>
  );
}

function Overview({ name, summary }: { name: string; summary: Summary }) {
  return (
    <header>
      <p class="kind">project</p>
      <h2>{name}</h2>
      <dl class="figures">
        {(["files", "symbols", "edges"] as const).map((figure) => (
          <div key={figure}>
            <dt>{figure}</dt>
            <dd>{number(summary[figure])}</dd>
          </div>
        ))}
      </dl>
      <div class="shares" aria-hidden="true">
        {summary.languages.map(({ id, files }, place) => (
          <span key={id} class={`hue-${place % 7}`} style={{ flexGrow: files }} />
        ))}
      </div>
      <ul class="languages" aria-label="Files by language">
        {summary.languages.map(({ id, files }, place) => (
          <li key={id} class={`hue-${place % 7}`}>
            {languageName(id)} <span>{number(files)}</span>
          </li>
        ))}
      </ul>
    </header>
  );
}

function Omissions({ summary: { skipped, warnings } }: { summary: Summary }) {
  return (
    <>
      {warnings.map((warning) => (
        <p key={warning} class="warning">
          {warning}
        </p>
      ))}
      {skipped.length > 0 && (
        <details class="group">
          <summary class="heading">
            <ChevronRight /> Skipped <span>{number(skipped.length)}</span>
          </summary>
          <ul class="skipped">
            {skipped.slice(0, SKIPS_SHOWN).map(({ path, reason }) => (
              <li key={path}>
                {path} <span>because {reason}</span>
              </li>
            ))}
            {skipped.length > SKIPS_SHOWN && <li>and {count(skipped.length - SKIPS_SHOWN, "other")}</li>}
          </ul>
        </details>
      )}
    </>
  );
}
