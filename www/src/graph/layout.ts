/** Places a scene's cards, and routes the links between them. The same scene always gets the same places. */

import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import type { Scene } from "../views";

export const CARD = { width: 196, height: 44 };

/** The distance between the centres of neighbours in columns. */
const STEP = { x: 276, y: 52 };

export interface Point {
  x: number;
  y: number;
}

/** The centre of each card. `aspect` is the width of the space over its height. */
export function layOut(scene: Scene, aspect: number): Point[] {
  return scene.columns.length > 0 ? inColumns(scene) : byForces(scene, aspect);
}

export function columnX(column: number): number {
  return column * STEP.x;
}

function inColumns({ cards }: Scene): Point[] {
  return cards.map((card) => {
    const peers = cards.filter((other) => other.column === card.column);
    return { x: columnX(card.column), y: (peers.indexOf(card) - (peers.length - 1) / 2) * STEP.y };
  });
}

/** What uses others rises and what is used sinks, so that most arrows point down. */
function byForces({ cards, links }: Scene, aspect: number): Point[] {
  // Collisions are round and cards are wide, so the simulation runs in a space that is stretched afterwards.
  const [radius, stretch] = [46, 2.55];
  const nodes = cards.map((_, index) => {
    const uses = links.filter((link) => link.source === index).length;
    const used = links.filter((link) => link.target === index).length;
    return { index, depth: (used - uses) / (used + uses + 1), x: Number.NaN, y: Number.NaN };
  });
  const height = radius * Math.sqrt((cards.length * stretch) / aspect);
  forceSimulation(nodes)
    .force(
      "link",
      forceLink(links.map(({ source, target }) => ({ source, target })))
        .distance(2 * radius)
        .strength(0.25),
    )
    .force("charge", forceManyBody().strength(-160))
    .force("collide", forceCollide(radius).iterations(4))
    .force("x", forceX().strength((0.16 * stretch) / aspect))
    .force("y", forceY<(typeof nodes)[number]>((node) => node.depth * height).strength(0.14))
    .stop()
    .tick(300);
  return nodes.map(({ x, y }) => ({ x: Math.round(x * stretch), y: Math.round(y) }));
}

/** A curve from one card's edge to another's: sideways if there is room between them, and else up or down. */
export function curve(from: Point, to: Point, isColumns: boolean): string {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const arrow = 5;
  if (Math.abs(dx) > CARD.width + 20 && (isColumns || Math.abs(dy) < CARD.height * 1.6)) {
    const side = Math.sign(dx);
    const [start, end] = [from.x + (side * CARD.width) / 2, to.x - side * (CARD.width / 2 + arrow)];
    const middle = (start + end) / 2;
    return `M${start} ${from.y}C${middle} ${from.y} ${middle} ${to.y} ${end} ${to.y}`;
  }
  // Links leave and arrive on the side that they lean to, which keeps their arrows apart.
  const lean = (CARD.width * 0.4 * dx) / (Math.abs(dx) + 260);
  const side = Math.sign(dy) || 1;
  const [start, end] = [from.y + (side * CARD.height) / 2, to.y - side * (CARD.height / 2 + arrow)];
  const middle = (start + end) / 2;
  return `M${from.x + lean} ${start}C${from.x + lean} ${middle} ${to.x - lean} ${middle} ${to.x - lean} ${end}`;
}
