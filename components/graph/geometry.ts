import type { Card } from '@/engine/reports/views/graph-view';

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** Cards have known measures, so that the layout is settled before anything is drawn. */
export const CARD = { header: 44, row: 22, footer: 24, minWidth: 168, maxWidth: 284 };
export const FOLD_HEIGHT = 32;

export function heightOf({ rows, columnCount }: Card): number {
  return CARD.header + rows.length * CARD.row + (columnCount > rows.length ? CARD.footer : 0);
}

/** Wide enough for its names, by an estimate of their letters. Longer ones are cut, with a tooltip. */
export function widthOf({ name, rows }: Card): number {
  const wanted = rows.reduce(
    (maxWidth, row) => Math.max(maxWidth, textWidth(row.name) + 44),
    textWidth(name) * 1.05 + 56,
  );
  return Math.round(Math.min(CARD.maxWidth, Math.max(CARD.minWidth, wanted)));
}

function textWidth(text: string): number {
  return 6.8 * text.length + 1.7 * (text.match(/\p{Lu}/gu)?.length ?? 0);
}
