import type { Viewport } from '@xyflow/react';
import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from 'react';
import { frame } from './framing';
import type { Layout } from './layout';

export interface StableViewport {
  viewport: Viewport;
  setViewport(viewport: Viewport): void;
  /** Keeps this card where it is on the screen when the layout next changes. */
  pin(id: string | null): void;
  showAll(): void;
  zoomBy(factor: number): void;
  /** Whether part of the graph lies outside the view. */
  isCropped: boolean;
}

export const ZOOM_RANGE = { min: 0.1, max: 1.6 };

/** Frames each new graph, but holds still when the change came from a click inside it. */
export function useStableViewport(
  layout: Layout,
  anchor: string | undefined,
  box: RefObject<HTMLElement | null>,
): StableViewport {
  const [viewport, setViewport] = useState<Viewport>({ x: 0, y: 0, zoom: 1 });
  const previous = useRef<{ layout: Layout; anchor: string | undefined } | null>(null);
  const pinned = useRef<string | null>(null);
  const pin = useCallback((id: string | null): void => {
    pinned.current = id;
  }, []);
  const sizeOf = (): { width: number; height: number } => ({
    width: box.current?.clientWidth ?? 0,
    height: box.current?.clientHeight ?? 0,
  });

  useLayoutEffect(() => {
    const before = previous.current;
    if (before?.layout === layout) return;
    previous.current = { layout, anchor };
    const [was, is] = [before?.layout, layout].map((version) => version?.boxes.get(pinned.current ?? ''));
    pinned.current = null;
    if (was && is) {
      setViewport(({ x, y, zoom }) => ({ zoom, x: x + (was.x - is.x) * zoom, y: y + (was.y - is.y) * zoom }));
    } else if (!before || before.anchor !== anchor || !hasSameBoxes(before.layout, layout)) {
      setViewport(frame(layout.bounds, layout.boxes.get(anchor ?? '') ?? layout.bounds, sizeOf()));
    }
  });

  const { width, height } = sizeOf();
  const { x, y, zoom } = viewport;
  return {
    viewport,
    setViewport,
    pin,
    showAll: () => setViewport(frame(layout.bounds, layout.bounds, sizeOf(), ZOOM_RANGE.min)),
    zoomBy(factor) {
      const scale = Math.min(ZOOM_RANGE.max, Math.max(ZOOM_RANGE.min, zoom * factor)) / zoom;
      setViewport({
        zoom: zoom * scale,
        x: width / 2 + (x - width / 2) * scale,
        y: height / 2 + (y - height / 2) * scale,
      });
    },
    isCropped:
      width > 0 &&
      (x < -1 ||
        y < -1 ||
        x + layout.bounds.width * zoom > width + 1 ||
        y + layout.bounds.height * zoom > height + 1),
  };
}

function hasSameBoxes(a: Layout, b: Layout): boolean {
  return JSON.stringify([...a.boxes]) === JSON.stringify([...b.boxes]);
}
