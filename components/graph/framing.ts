import type { Viewport } from '@xyflow/react';
import type { Box, Size } from './geometry';

/** Below this, a card's text is too small to read. */
export const READABLE_ZOOM = 0.75;
export const FRAME_PADDING = 20;
const MAX_ZOOM = 1.1;

export function zoomToFit(bounds: Size, size: Size): number {
  return Math.min(
    MAX_ZOOM,
    (size.width - 2 * FRAME_PADDING) / bounds.width,
    (size.height - 2 * FRAME_PADDING) / bounds.height,
  );
}

/** Fits the whole graph if it stays readable. Otherwise it shows as much as it can around `centre`. */
export function frame(bounds: Box, centre: Box, size: Size): Viewport {
  const zoom = Math.max(READABLE_ZOOM, zoomToFit(bounds, size));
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

/** Whether part of the graph lies outside the view. */
export function isCropped(bounds: Size, { x, y, zoom }: Viewport, { width, height }: Size): boolean {
  return x < -1 || y < -1 || x + bounds.width * zoom > width + 1 || y + bounds.height * zoom > height + 1;
}
