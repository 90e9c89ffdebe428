import { Maximize, Minus, Plus } from "lucide-preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { conceptsOn, useConcepts } from "../knowledge/Concepts";
import type { Answer, Confidence, Link, Scene } from "../views";
import { CardLink } from "./CardLink";
import { BOX, columnX, curve, layOut, type Place } from "./layout";
import { roomIn, useCamera } from "./useCamera";

const ZOOM_STEP = 1.3;
const PAN_STEP = 60;
const LEGEND: Partial<Record<Confidence, string>> = {
  dispatch: "Dashed: through an interface.",
  possible: "Dotted: only the name matches.",
};
const ORIGIN = { x: 0, y: 0 };
const NOTHING: Scene = { layout: "columns", cards: [], links: [], columns: [], caption: "", groups: [] };

/** Draws a scene. Pointing at a card brings out all of its links. */
export function Graph({ scene: { data: scene = NOTHING, error, key, isCurrent } }: { scene: Answer<Scene> }) {
  const [frame, stage] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const laidOut = useMemo(() => layOut(scene, roomIn(frame.current)), [scene]);
  const [dragged, setDragged] = useState<{ scene?: string; places: Record<string, Place> }>({ places: {} });
  const [hovered, setHovered] = useState<string>();
  const concepts = useConcepts().data ?? [];
  const camera = useCamera(frame, stage, laidOut, key);

  const moved = dragged.scene === key ? dragged.places : {};
  const places = scene.cards.map((card, index) => moved[`${index} ${card.key}`] ?? laidOut[index] ?? ORIGIN);
  const active = scene.cards.findIndex((card) => card.key === hovered);
  const touches = ({ source, target }: Link, index: number) => source === index || target === index;
  const isNear = (index: number) =>
    index === active || scene.links.some((link) => touches(link, active) && touches(link, index));
  const legend = new Set(scene.links.flatMap((link) => LEGEND[link.confidence] ?? []));
  const heaviest = Math.max(2, ...scene.links.map((link) => link.weight));
  const titleY = Math.min(...laidOut.map((place) => place.y)) - BOX.height / 2 - 24;

  const keys: Record<string, () => void> = {
    "+": () => camera.zoomBy(ZOOM_STEP),
    "=": () => camera.zoomBy(ZOOM_STEP),
    "-": () => camera.zoomBy(1 / ZOOM_STEP),
    0: camera.fit,
    ArrowLeft: () => camera.panBy(PAN_STEP, 0),
    ArrowRight: () => camera.panBy(-PAN_STEP, 0),
    ArrowUp: () => camera.panBy(0, PAN_STEP),
    ArrowDown: () => camera.panBy(0, -PAN_STEP),
  };
  return (
    <section
      class="graph"
      aria-label="Graph"
      aria-busy={!isCurrent}
      onKeyDown={(event) => event.altKey || event.ctrlKey || event.metaKey || keys[event.key]?.()}
    >
      <div ref={frame} class="frame" tabIndex={-1}>
        <div ref={stage} class={`stage ${active >= 0 ? "hovering" : ""}`}>
          <svg aria-hidden="true">
            <marker
              id="arrow"
              viewBox="0 0 8 8"
              refX="3"
              refY="4"
              markerWidth="8"
              markerHeight="8"
              markerUnits="userSpaceOnUse"
              orient="auto"
            >
              <path d="M0 .5 8 4 0 7.5z" />
            </marker>
            {scene.links.map((link) => (
              <path
                key={`${link.source} ${link.target}`}
                class={`edge ${link.confidence} ${link.isLit ? "lit" : ""} ${link.isMain ? "" : "minor"} ${touches(link, active) ? "near" : ""}`}
                d={curve(places[link.source] ?? ORIGIN, places[link.target] ?? ORIGIN)}
                stroke-width={(link.isLit ? 1.8 : 1.1) + (1.6 * Math.log(link.weight)) / Math.log(heaviest * 4)}
              />
            ))}
          </svg>
          {scene.columns.map((title, column) => (
            <h3
              key={column}
              class="heading"
              style={{ translate: `${columnX(column)}px ${titleY}px`, width: `${BOX.width}px` }}
            >
              {title}
            </h3>
          ))}
          {scene.cards.map((card, index) => (
            <CardLink
              key={`${index} ${card.key}`}
              card={card}
              concepts={conceptsOn(card, concepts).map((concept) => concept.name)}
              index={index}
              place={places[index] ?? ORIGIN}
              isNear={isNear(index)}
              onHover={setHovered}
              onDrag={(place) => setDragged({ scene: key, places: { ...moved, [`${index} ${card.key}`]: place } })}
            />
          ))}
        </div>
      </div>
      <p class={scene.cards.length > 0 ? "caption" : "message"}>
        {error ?? [scene.caption, ...legend].join(" ").trim()}
      </p>
      <div class="zoom">
        <button type="button" class="icon" aria-label="Zoom out" title="Zoom out (−)" onClick={keys["-"]}>
          <Minus />
        </button>
        <button type="button" class="icon" aria-label="Zoom in" title="Zoom in (+)" onClick={keys["+"]}>
          <Plus />
        </button>
        <button type="button" class="icon" aria-label="Fit the graph" title="Fit the graph (0)" onClick={camera.fit}>
          <Maximize />
        </button>
      </div>
    </section>
  );
}
