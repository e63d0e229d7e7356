import { memoize } from '@/engine/base/collections';
import type { Span } from '@/engine/sql/syntax';
import { type Leaf, type Matching, matchTemplate, type Placement } from './match';
import type { Template } from './template';

/** Where compiled SQL comes from in its file. */
export interface Origin {
  span: Span;
  /** How often it is written, which is more than once in a loop. */
  times: number;
}

export interface SourceMap {
  /** Null unless the span is surely the file's own text, or exactly what one `ref()` or `source()` wrote. */
  originOf(compiled: Span): Origin | null;
  /** The file's text that this compile did not surely write, such as a branch that was not taken. */
  unwritten: Span[];
  isWritten(at: number): boolean;
  /** What it surely wrote, in order, each with its place in the compiled text. */
  written: { leaf: Leaf; span: Span }[];
}

/** Text without its white space, which Jinja trims at will. */
interface Dense {
  text: string;
  /** Where each character is in the original. */
  offsets: number[];
}

const NAME_PART = String.raw`(?:"(?:[^"]|"")+"|\x60[^\x60]+\x60|\[[^\]]+\]|[\p{L}\p{N}_$]+)`;
const RELATION = new RegExp(String.raw`${NAME_PART}(?:\.${NAME_PART})*`, 'uy');
const NAMES_A_TABLE = /^(?:this|(?:ref|source)\s*\([^()]*\))$/;

/** Whether a tag such as `ref('a')` can have written the table's name, which is given in its parts. */
export type CanName = (code: string, table: string[]) => boolean;

/** Null when the template cannot have written the compiled text. */
export function mapToSource(
  file: string,
  template: Template,
  compiled: string,
  canName: CanName,
): SourceMap | null {
  const output = densify(compiled, [0, compiled.length]);
  const denseOf = memoize((leaf: Leaf) => densify(file, leaf.span));
  const endOfRelation = (code: string, start: number): number | undefined => {
    const at = output.offsets[start] ?? compiled.length;
    const name = Object.assign(RELATION, { lastIndex: at }).exec(compiled)?.[0];
    const parts = name?.replace(/["`[\]]/g, '').split('.') ?? [];
    return name && canName(code, parts) ? start + name.replace(/\s/g, '').length : undefined;
  };
  const namesTable = ({ code, span }: Leaf & { kind: 'output' }): boolean =>
    NAMES_A_TABLE.test(code) || (/^var\s*\(/.test(code) && /\b(from|join)\s+$/i.test(file.slice(0, span[0])));
  const shapes = (trustsTables: boolean): Matching['shapeOf'] =>
    memoize((leaf: Leaf) => {
      if (leaf.kind === 'text') return denseOf(leaf).text;
      if (/^config\s*\(/.test(leaf.code)) return '';
      return trustsTables && namesTable(leaf)
        ? (start: number) => endOfRelation(leaf.code, start)
        : undefined;
    });
  // With sampling or `--empty`, `ref()` writes a whole subquery.
  const placements =
    sureOf(template, output.text, shapes(true)) ?? sureOf(template, output.text, shapes(false));
  if (!placements) return null;

  const isWritten = (at: number): boolean =>
    placements.some(({ leaf }) => leaf.span[0] <= at && at < leaf.span[1]);
  return {
    isWritten,
    written: placements.map(({ leaf, start, end }) => ({
      leaf,
      span: [output.offsets[start] ?? 0, (output.offsets[end - 1] ?? 0) + 1],
    })),
    unwritten: template.texts.filter(([start]) => !isWritten(start)),
    originOf([from, to]) {
      const [start, end] = [output.offsets.indexOf(from), output.offsets.indexOf(to - 1) + 1];
      const placement = placements.find((each) => each.start <= start && end <= each.end);
      if (!placement || start >= end) return null;
      const { leaf } = placement;
      const times = placements.filter((each) => each.leaf === leaf).length;
      if (leaf.kind === 'output')
        return placement.start === start && placement.end === end ? { span: leaf.span, times } : null;
      const { offsets } = denseOf(leaf);
      const [first = 0, last = 0] = [offsets[start - placement.start], offsets[end - 1 - placement.start]];
      return { span: [first, last + 1], times };
    },
  };
}

/** A macro may write the same words as the text beside it. What is placed alike however ties fall is sure. */
function sureOf({ parts }: Template, text: string, shapeOf: Matching['shapeOf']): Placement[] | null {
  const early = matchTemplate(parts, { text, shapeOf, prefers: 'early' });
  const late = early && matchTemplate(parts, { text, shapeOf, prefers: 'late' });
  if (!early || !late) return null;
  const startsOf = (placements: Placement[], leaf: Leaf): string =>
    placements
      .filter((each) => each.leaf === leaf)
      .map(({ start }) => start)
      .join();
  const isSure = memoize((leaf: Leaf) => startsOf(early, leaf) === startsOf(late, leaf));
  return early.filter(({ leaf }) => isSure(leaf));
}

function densify(text: string, [start, end]: Span): Dense {
  const slice = text.slice(start, end);
  return {
    text: slice.replace(/\s/g, ''),
    offsets: [...slice.matchAll(/\S/g)].map(({ index }) => start + index),
  };
}
