import type { Viewport } from '@xyflow/react';
import type { Box } from './geometry';

/** Below this, a card's text is too small to read. */
export const READABLE_ZOOM = 0.75;
export const FRAME_PADDING = 24;
const MAX_ZOOM = 1.1;

interface Size {
  width: number;
  height: number;
}

/** Fits the whole graph if it stays readable. Otherwise it shows as much as it can around `centre`. */
export function frame(bounds: Box, centre: Box, size: Size, smallestZoom = READABLE_ZOOM): Viewport {
  const fit = Math.min(
    (size.width - 2 * FRAME_PADDING) / bounds.width,
    (size.height - 2 * FRAME_PADDING) / bounds.height,
  );
  const zoom = Math.min(MAX_ZOOM, Math.max(smallestZoom, fit));
  const place = (room: number, length: number, middle: number): number => {
    const spare = room - length * zoom;
    if (spare >= 0) return spare / 2;
    return Math.min(FRAME_PADDING, Math.max(spare - FRAME_PADDING, room / 2 - middle * zoom));
  };
  return {
    zoom,
    x: place(size.width, bounds.width, centre.x + centre.width / 2),
    y: place(size.height, bounds.height, centre.y + Math.min(centre.height, size.height) / 2),
  };
}
