/** Panning and zooming of the graph, by drag, wheel, keys and buttons. */

import { select } from "d3-selection";
import { zoom, zoomIdentity } from "d3-zoom";
import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { extent, type Place, type Size } from "./layout";

const SCALE = { least: 0.2, most: 2.5 };

/** A graph that would be unreadable if it were fitted overflows its frame instead. */
const FITTED = { least: 0.62, most: 1.1 };

/** Room for the column titles above the cards, and for the caption and buttons below them. */
const MARGIN = { x: 16, top: 36, bottom: 48 };

export function roomIn(frame: HTMLElement | null): Size {
  const [width, height] = [frame?.clientWidth ?? 0, frame?.clientHeight ?? 0];
  return { width: Math.max(1, width - 2 * MARGIN.x), height: Math.max(1, height - MARGIN.top - MARGIN.bottom) };
}

/** `key` names the scene. A new scene is fitted to the frame; one that was only updated stays where the user put it. */
export function useCamera(
  frame: RefObject<HTMLElement | null>,
  stage: RefObject<HTMLElement | null>,
  places: Place[],
  key?: string,
) {
  const isMoved = useRef(false);
  const behaviour = useMemo(() => {
    return zoom<HTMLElement, unknown>()
      .scaleExtent([SCALE.least, SCALE.most])
      .clickDistance(4)
      .on("zoom", ({ transform: { x, y, k }, sourceEvent }) => {
        isMoved.current ||= Boolean(sourceEvent);
        stage.current?.style.setProperty("transform", `translate(${x}px, ${y}px) scale(${k})`);
      });
  }, []);
  const selection = () => select(frame.current as HTMLElement);

  const fit = () => {
    isMoved.current = false;
    if (!frame.current || places.length === 0) return;
    const extents = places.map(extent);
    const [left, top] = [Math.min(...extents.map((it) => it.left)), Math.min(...extents.map((it) => it.top))];
    const [right, bottom] = [Math.max(...extents.map((it) => it.right)), Math.max(...extents.map((it) => it.bottom))];
    const { width, height } = roomIn(frame.current);
    const fitting = Math.min(width / (right - left), height / (bottom - top));
    const scale = Math.max(FITTED.least, Math.min(FITTED.most, fitting));
    const centre = zoomIdentity.translate(MARGIN.x + width / 2, MARGIN.top + height / 2);
    behaviour.transform(selection(), centre.scale(scale).translate(-(left + right) / 2, -(top + bottom) / 2));
  };

  useLayoutEffect(() => void selection().call(behaviour).on("dblclick.zoom", null), []);
  useLayoutEffect(fit, [key]);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => isMoved.current || fit());
    observer.observe(frame.current as HTMLElement);
    return () => observer.disconnect();
  }, [places]);

  return {
    fit,
    zoomBy(factor: number) {
      isMoved.current = true;
      behaviour.scaleBy(selection(), factor);
    },
    panBy(x: number, y: number) {
      isMoved.current = true;
      behaviour.translateBy(selection(), x, y);
    },
  };
}
