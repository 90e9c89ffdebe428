/** Places a scene's cards, and routes the links between them. The same scene always gets the same places. */

import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import type { Scene } from "../views";

export interface Point {
  x: number;
  y: number;
}

/** A card by its centre. On a map it is a disc with its label below, and else a box. */
export interface Place extends Point {
  radius?: number;
}

export interface Size {
  width: number;
  height: number;
}

export const BOX = { width: 196, height: 44 };
const LABEL = { width: 144, height: 34 };
const RADIUS = { least: 13, most: 38 };

/** The distance between the centres of neighbouring boxes. */
const STEP = { x: 264, y: 52, chainY: 92 };

const ARROW_LENGTH = 5;

/** `room` is what the frame has for the graph at full size. */
export function layOut(scene: Scene, room: Size): Place[] {
  return { map: asMap, columns: inColumns, chain: asChain }[scene.layout](scene, room);
}

export function columnX(column: number): number {
  return column * STEP.x;
}

/** The rectangle that a card covers. */
export function extent({ x, y, radius }: Place) {
  const [half, above] = radius ? [LABEL.width / 2, radius] : [BOX.width / 2, BOX.height / 2];
  return { left: x - half, right: x + half, top: y - above, bottom: y + above + (radius ? LABEL.height : 0) };
}

function inColumns({ cards }: Scene): Place[] {
  return cards.map((card) => {
    const peers = cards.filter((other) => other.column === card.column);
    return { x: columnX(card.column), y: (peers.indexOf(card) - (peers.length - 1) / 2) * STEP.y };
  });
}

/** A long chain turns at the end of each row, so that it stays readable. */
function asChain({ cards }: Scene, room: Size): Place[] {
  const inRow = Math.max(1, Math.round(room.width / STEP.x));
  return cards.map((_, index) => {
    const [row, along] = [Math.floor(index / inRow), index % inRow];
    return { x: columnX(row % 2 ? inRow - 1 - along : along), y: row * STEP.chainY };
  });
}

/** Each disc gathers round the one that it uses most. Its area stands for its size. */
function asMap({ cards, links }: Scene, room: Size): Place[] {
  const largest = Math.max(1, ...cards.map((card) => card.size));
  const radiusOf = (size: number) => RADIUS.least + (RADIUS.most - RADIUS.least) * Math.sqrt(size / largest);
  const nodes = cards.map(({ size }) => ({ radius: Math.round(radiusOf(size)), x: Number.NaN, y: Number.NaN }));
  const ties = links.filter((link) => link.isMain).map(({ source, target }) => ({ source, target }));
  const shape = Math.min(2, Math.max(0.4, room.width / room.height));
  const simulation = forceSimulation(nodes)
    .force("link", forceLink(ties).distance(110).strength(0.9))
    .force("charge", forceManyBody().strength(-520))
    .force("x", forceX().strength(0.09 / shape))
    .force("y", forceY().strength(0.13 * shape))
    .stop();
  // Branches can only untangle while they may pass through each other.
  simulation.tick(200);
  simulation.force("collide", forceCollide<Place>(({ radius = 0 }) => Math.max(62, radius + 32)).iterations(4));
  simulation.alpha(0.4).tick(200);

  // Spare room goes between the discs, up to a point. A map that must shrink to fit one way has more to spare the other.
  const range = (values: number[]) => Math.max(...values) - Math.min(...values) || 1;
  const across = (room.width - LABEL.width) / range(nodes.map((node) => node.x));
  const down = (room.height - 2 * RADIUS.most - LABEL.height) / range(nodes.map((node) => node.y));
  const spread = (ratio: number) => Math.min(1.5, ratio / Math.min(1, across, down));
  const [wider, taller] = across > 0 && down > 0 ? [spread(across), spread(down)] : [1, 1];
  return nodes.map(({ x, y, radius }) => ({ x: Math.round(x * wider), y: Math.round(y * taller), radius }));
}

/** The path of an arrow from one card's edge to another's. */
export function curve(from: Place, to: Place): string {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  if (from.radius && to.radius) {
    // A slight bow keeps the two arrows of a mutual pair apart.
    const bow = { x: from.x + dx / 2 - dy / 12, y: from.y + dy / 2 + dx / 12 };
    return `M${towards(from, bow, from.radius)}Q${bow.x} ${bow.y} ${towards(to, bow, to.radius + ARROW_LENGTH + 1)}`;
  }
  if (Math.abs(dx) > BOX.width) {
    const side = Math.sign(dx);
    const [start, end] = [from.x + (side * BOX.width) / 2, to.x - side * (BOX.width / 2 + ARROW_LENGTH)];
    return `M${start} ${from.y}C${(start + end) / 2} ${from.y} ${(start + end) / 2} ${to.y} ${end} ${to.y}`;
  }
  const side = Math.sign(dy);
  return `M${from.x} ${from.y + (side * BOX.height) / 2}L${to.x} ${to.y - side * (BOX.height / 2 + ARROW_LENGTH)}`;
}

function towards(from: Point, to: Point, distance: number): string {
  const share = distance / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
  return `${from.x + (to.x - from.x) * share} ${from.y + (to.y - from.y) * share}`;
}
