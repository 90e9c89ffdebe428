/** Panning and zooming of the graph, by drag, wheel, keys and buttons. */

import { select } from "d3-selection";
import { zoom, zoomIdentity } from "d3-zoom";
import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { CARD, type Point } from "./layout";

const SCALE = { least: 0.2, most: 2.5, mostWhenFitted: 1.1 };

/** Room for the column titles above the cards, and for the caption and buttons below them. */
const MARGIN = { x: 24, top: 36, bottom: 48 };

/** `key` names the scene. A new scene is fitted to the frame; one that was only updated stays where the user put it. */
export function useCamera(
  frame: RefObject<HTMLElement | null>,
  stage: RefObject<HTMLElement | null>,
  places: Point[],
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
    const [xs, ys] = [places.map((place) => place.x), places.map((place) => place.y)];
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const width = frame.current.clientWidth - 2 * MARGIN.x;
    const height = frame.current.clientHeight - MARGIN.top - MARGIN.bottom;
    const fitting = Math.min(width / (right - left + CARD.width), height / (bottom - top + CARD.height));
    const scale = Math.max(SCALE.least, Math.min(SCALE.mostWhenFitted, fitting));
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
