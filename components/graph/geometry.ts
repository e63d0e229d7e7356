import { type Group, isGroup, type Part } from './groups';

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Box = Point & Size;

/** Boxes have known measures, so that the layout is settled before anything is drawn. */
export const CARD = { header: 44, line: 16, row: 22, footer: 24, minWidth: 168, maxWidth: 264 };
export const GROUP = { minWidth: 180, maxListWidth: 360, padding: 10 };

/** What a header holds beside the name: the logo, a button, their gaps, and on a card its mark. */
const HEADER_EXTRAS = { card: 88, group: 68 };
const MAX_LINES = 4;

export function headerHeightOf(part: Part): number {
  return CARD.header + (linesOf(part.name).length - 1) * CARD.line;
}

/** A larger group is a taller box. One that lists all its cards needs no mosaic. */
export function mosaicHeightOf({ cards: { length }, listed }: Group): number {
  if (length === listed.length) return 0;
  if (length <= 20) return 20;
  return length <= 80 ? 32 : 50;
}

export function heightOf(part: Part, isDetailed: boolean): number {
  const header = headerHeightOf(part);
  if (isGroup(part)) return header + part.listed.length * CARD.row + mosaicHeightOf(part) + GROUP.padding;
  const { rows, columnCount } = part;
  return header + (isDetailed ? rows.length * CARD.row + (columnCount > rows.length ? CARD.footer : 0) : 0);
}

/** Wide enough for its names, by an estimate of their letters. */
export function widthOf(part: Part, isDetailed: boolean): number {
  const widest = (names: readonly string[], extras: number): number =>
    names.reduce((most, name) => Math.max(most, Math.round(textWidth(name)) + extras), 0);
  const title = linesOf(part.name);
  if (isGroup(part)) {
    const list = Math.min(
      GROUP.maxListWidth,
      widest(
        part.listed.map(({ name }) => name),
        50,
      ),
    );
    return Math.max(GROUP.minWidth, list, widest(title, HEADER_EXTRAS.group));
  }
  const rows = widest(isDetailed ? part.rows.map(({ name }) => name) : [], 44);
  return Math.min(CARD.maxWidth, Math.max(CARD.minWidth, rows, widest(title, HEADER_EXTRAS.card)));
}

/** Breaks a name between its words, since related tables often differ only at the end. A huge one loses its middle. */
export function linesOf(name: string): string[] {
  const lines = [''];
  for (const word of name.match(/[^_\s./-]{1,18}[_\s./-]{0,2}|./gsu) ?? []) {
    const line = `${lines.at(-1)}${word}`;
    if (textWidth(line) > CARD.maxWidth - HEADER_EXTRAS.card && line !== word) lines.push(word);
    else lines[lines.length - 1] = line;
  }
  return lines.length > MAX_LINES ? [lines[0] ?? '', '…', ...lines.slice(2 - MAX_LINES)] : lines;
}

/** In Inter, semibold, at 13 px. It errs on the wide side, since a name that is a pixel too long is cut. */
function textWidth(text: string): number {
  const countOf = (letters: RegExp): number => text.match(letters)?.length ?? 0;
  const extra =
    2 * countOf(/\p{Lu}/gu) + countOf(/\d/g) + 4 * countOf(/[mwMW]/g) + 5 * countOf(/[\u2e80-\uffff]/g);
  const saved =
    4 * countOf(/[ijlI]/g) + 3 * countOf(/[frt. ]/g) + 2 * countOf(/[_/-]/g) + countOf(/[aksxz]/g);
  return 8 * text.length + extra - saved;
}
