import { drag } from "d3-drag";
import { select } from "d3-selection";
import { useLayoutEffect, useRef } from "preact/hooks";
import { shortPath } from "../format";
import { Badge } from "../panes/Badge";
import { href } from "../route";
import type { Card } from "../views";
import { extent, type Place } from "./layout";

interface Props {
  card: Card;
  /** The names of the concepts that are attached to it. */
  concepts: string[];
  index: number;
  place: Place;
  isNear: boolean;
  onHover(key: string | undefined): void;
  onDrag(place: Place): void;
}

/** A card is an ordinary link, so the keyboard and screen readers reach it. */
export function CardLink(props: Props) {
  const { card, concepts, index, place, isNear, onHover } = props;
  const [link, latest] = [useRef<HTMLAnchorElement>(null), useRef(props)];
  latest.current = props;
  useLayoutEffect(() => {
    const element = link.current as HTMLElement;
    // The stage's own coordinates would follow the zoom, but d3 reads those only of SVG.
    const behaviour = drag<HTMLElement, unknown>().container(document.body).clickDistance(4);
    let [start, scale] = [place, 1];
    behaviour.on("start", () => {
      [start, scale] = [latest.current.place, element.getBoundingClientRect().width / element.offsetWidth];
    });
    behaviour.on("drag", ({ x, y, subject }) => {
      latest.current.onDrag({ ...start, x: start.x + (x - subject.x) / scale, y: start.y + (y - subject.y) / scale });
    });
    select(element).call(behaviour);
  }, []);
  const view = card.kind === "part" ? "architecture" : card.kind === "folder" ? "files" : "symbol";
  const { left, right, top, bottom } = extent(place);
  return (
    <a
      ref={link}
      class={`card ${place.radius ? "disc" : "box"} ${card.emphasis} ${isNear ? "near" : ""}`}
      href={href({ view, at: card.key })}
      title={`${card.kind === "part" ? card.key : card.label}\n${card.detail}`}
      style={{
        translate: `${left}px ${top}px`,
        width: `${right - left}px`,
        height: `${bottom - top}px`,
        "--radius": `${place.radius}px`,
      }}
      onPointerMove={() => onHover(card.key)}
      onPointerLeave={() => onHover(undefined)}
      onFocus={() => onHover(card.key)}
      onBlur={() => onHover(undefined)}
      onClick={() => onHover(undefined)}
    >
      <Badge kind={card.kind} place={index} />
      <strong class="clip">{shortPath(card.label)}</strong>
      {concepts.length > 0 && <em class="concept clip">{concepts.join(", ")}</em>}
      <span class="clip">{card.detail}</span>
    </a>
  );
}
