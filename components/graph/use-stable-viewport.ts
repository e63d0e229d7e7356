import type { Viewport } from '@xyflow/react';
import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from 'react';
import type { GraphView } from '@/engine/reports/views/graph-view';
import { frame, isCropped } from './framing';
import type { Box, Size } from './geometry';
import type { Layout } from './layout';

/** What becomes of a box when the layout next changes. `still-if-whole` moves only to keep the graph in view. */
type Hold = 'still' | 'still-if-whole' | 'centred';

export interface StableViewport {
  viewport: Viewport;
  setViewport(viewport: Viewport): void;
  hold(id: string, how: Hold): void;
  reframe(): void;
  /** The viewport after zooming about the middle. */
  zoomedBy(factor: number): Viewport;
  /** Of these boxes, the one nearest to the middle of a viewport. */
  nearest(ids: readonly string[], within: Viewport): string | undefined;
  isCropped: boolean;
}

export const ZOOM_RANGE = { min: 0.4, max: 1.6 };

/** Frames each new graph, but holds still when the change came from a click inside it. */
export function useStableViewport(
  layout: Layout,
  anchor: string | undefined,
  view: GraphView,
  box: RefObject<HTMLElement | null>,
): StableViewport {
  const [viewport, setViewport] = useState<Viewport>({ x: 0, y: 0, zoom: 1 });
  const previous = useRef<{
    layout: Layout;
    view: GraphView;
    anchor: string | undefined;
    width: number;
  } | null>(null);
  const held = useRef<{ id: string; how: Hold } | null>(null);
  const hold = useCallback((id: string, how: Hold): void => {
    held.current = { id, how };
  }, []);
  const sizeOf = (): Size => ({
    width: box.current?.clientWidth ?? 0,
    height: box.current?.clientHeight ?? 0,
  });
  const frameAround = (centre: Box | undefined = layout.boxes.get(anchor ?? '')): void =>
    setViewport(frame(layout.bounds, centre ?? layout.bounds, sizeOf()));

  useLayoutEffect(() => {
    const before = previous.current;
    if (before?.layout === layout) return;
    const { width } = sizeOf();
    previous.current = { layout, view, anchor, width };
    const { id = '', how } = held.current ?? {};
    // A click may change the level at once, and the view only when its answer comes.
    if (how !== 'still' || !before || before.view !== view) held.current = null;
    const [was, is] = [before?.layout, layout].map((version) => version?.boxes.get(id));
    const { x, y, zoom } = viewport;
    const still = was && is && { zoom, x: x + (was.x - is.x) * zoom, y: y + (was.y - is.y) * zoom };
    const isSame =
      before?.anchor === anchor && before?.width === width && hasSameBoxes(before.layout, layout);
    if (still && how !== 'centred' && (how === 'still' || !isCropped(layout.bounds, still, sizeOf())))
      setViewport(still);
    else if (how || !isSame) frameAround(is);
  });

  const { width, height } = sizeOf();
  return {
    viewport,
    setViewport,
    hold,
    reframe() {
      held.current = null;
      frameAround();
    },
    zoomedBy(factor) {
      const { x, y, zoom } = viewport;
      const scale = Math.min(ZOOM_RANGE.max, Math.max(ZOOM_RANGE.min, zoom * factor)) / zoom;
      return {
        zoom: zoom * scale,
        x: width / 2 + (x - width / 2) * scale,
        y: height / 2 + (y - height / 2) * scale,
      };
    },
    nearest(ids, { x, y, zoom }) {
      const distanceTo = (id: string): number => {
        const one = layout.boxes.get(id) ?? layout.bounds;
        return Math.hypot(
          x + (one.x + one.width / 2) * zoom - width / 2,
          y + (one.y + one.height / 2) * zoom - height / 2,
        );
      };
      return ids.toSorted((a, b) => distanceTo(a) - distanceTo(b))[0];
    },
    isCropped: width > 0 && isCropped(layout.bounds, viewport, { width, height }),
  };
}

function hasSameBoxes(a: Layout, b: Layout): boolean {
  return JSON.stringify([...a.boxes]) === JSON.stringify([...b.boxes]);
}
