import { isPresent, unique } from '@/engine/base/collections';
import type { Leaf } from '@/engine/catalog/dbt/jinja/match';
import { mapToSource } from '@/engine/catalog/dbt/jinja/source-map';
import type { Part } from '@/engine/catalog/dbt/jinja/template';
import { lineNumberAt } from '@/engine/sql/splice';
import type { Span } from '@/engine/sql/syntax';
import { leavesOf, templateOf, wordsIn } from '../sites/words';
import { type Behaviour, behaviourOf } from './behaviour';
import { readMacro, sqlWordsOf, stringsOf } from './code-words';
import type { ColumnList, Fate } from './column-list';
import { createSlicer, type Macros, type Slice } from './slice';

export interface ModelCode {
  code: string;
  /** Without the copies of ephemeral models. */
  compiled: string;
  macros: Macros;
  /** The URN of what a `ref()`, a `source()` or `this` stands for. */
  findTable(call: string): string | undefined;
}

/** A part of the template whose output depends on the warehouse. */
interface Writer {
  span: Span;
  behaviour: Behaviour;
  slice: Slice;
}

const TABLE_CALL = /\b(?:ref|source)\s*\([^()]*\)|\bthis\b/g;
const MAKES_RELATION = /\b(?:get_relation\w*|Relation\.create|var)\s*\(/;

/** The stretches of a model's compiled SQL that would be written differently if a table had other columns. */
export function findColumnLists(model: ModelCode): ColumnList[] {
  const { code, compiled, macros } = model;
  const template = templateOf(code);
  const sliceOf = createSlicer(code, template, macros);
  const tagsIn = ([start, end]: Span): string[] =>
    template.code.filter(([at]) => start <= at && at < end).map((span) => code.slice(...span));
  const isDependent = (tags: string[]): boolean => behaviourOf(sliceOf(tags), macros.isEmpty) !== null;
  const writers: Writer[] = [];

  /** Makes one opaque output of each writer, so that only what is always written is left to place. */
  const fold = (part: Part): Part => {
    if (part.kind === 'text' || (part.kind === 'output' && /^config\s*\(/.test(part.code))) return part;
    const span = part.kind === 'output' ? part.span : part.extent;
    if (
      part.kind === 'choice' &&
      !part.conditions.some((tag) => behaviourOf(sliceOf([tag]), macros.isEmpty)?.asks)
    )
      return { ...part, branches: part.branches.map((branch) => branch.map(fold)) };
    if (!isDependent(tagsIn(span))) return part;
    const texts = leavesOf([part]).flatMap((leaf) => (leaf.kind === 'text' ? code.slice(...leaf.span) : []));
    const slice = sliceOf(tagsIn(span), texts);
    writers.push({ span, slice, behaviour: behaviourOf(slice, macros.isEmpty) as Behaviour });
    return { kind: 'output', span, code: '' };
  };
  const parts = template.parts.map(fold);
  if (writers.length === 0) return [];

  // Only the text around the writers places them. What a loop repeats cannot.
  const looped = new Set(leavesOf(loopsIn(parts)));
  const placed = mapToSource(code, { ...template, parts }, compiled, () => true)?.written ?? [];
  const anchors = placed.filter(({ leaf }) => !looped.has(leaf));
  const leaves = leavesOf(parts);
  return [...anchors, undefined].flatMap((next, at) => {
    const previous = anchors[at - 1];
    const isBetween = ({ span: [start] }: { span: Span }): boolean =>
      start >= (previous?.leaf.span[1] ?? 0) && start < (next?.leaf.span[0] ?? code.length);
    const span: Span = [previous?.span[1] ?? 0, next?.span[0] ?? compiled.length];
    const own = writers.filter(isBetween);
    if (own.length === 0) return [];
    const beside = leaves.filter(
      (leaf) => isBetween(leaf) && !own.some((writer) => writer.span === leaf.span),
    );
    const namesIn = (leaf: Leaf): string[] => {
      const text = code.slice(...leaf.span);
      if (leaf.kind === 'text') return sqlWordsOf(text);
      const { tags, macros: called } = sliceOf([text]);
      return /^config\b/.test(leaf.code)
        ? []
        : [
            ...tags.flatMap(stringsOf),
            ...called.flatMap((macro) => [...readMacro(macro).strings, ...readMacro(macro).inSql]),
          ].flatMap(wordsIn);
    };
    // Without anchors, a name in the model's own SQL may be one that a list gave it.
    const isSure = (leaf: Leaf): boolean => anchors.length > 0 && parts.includes(leaf);
    const neighbours = new Map<string, Fate>([
      ...beside.flatMap(namesIn).map((word): [string, Fate] => [word, 'unknown']),
      ...beside
        .filter(isSure)
        .flatMap(namesIn)
        .map((word): [string, Fate] => [word, 'kept']),
    ]);
    return describeList(span, own, neighbours, model);
  });
}

function loopsIn(parts: readonly Part[]): Part[] {
  return parts.flatMap((part) =>
    part.kind === 'choice' ? loopsIn(part.branches.flat()) : part.kind === 'loop' ? part : [],
  );
}

/** `neighbours` are the names in other code that may have written a part of the stretch. */
function describeList(
  span: Span,
  writers: readonly Writer[],
  neighbours: ReadonlyMap<string, Fate>,
  { code, compiled, findTable }: ModelCode,
): ColumnList {
  // One that surely asks explains the names better than one that only cannot be read.
  const asking = writers.filter(({ behaviour }) => behaviour.asks);
  const leading = asking.length > 0 ? asking : writers;
  const agreed = (fates: readonly Fate[]): Fate | undefined =>
    unique(fates).length > 1 ? 'unknown' : fates[0];
  const fateOf = (name: string): Fate | undefined =>
    neighbours.get(name) ?? agreed(writers.map(({ behaviour }) => behaviour.fateOf(name)).filter(isPresent));

  const written = unique(wordsIn(compiled.slice(...span)));
  const asked = leading.flatMap(({ slice }) => slice.tags).join('\n');
  const tables = [...asked.matchAll(TABLE_CALL)].map(([call]) => findTable(call));
  const isShown = tables.length > 0 && tables.every(isPresent) && !MAKES_RELATION.test(asked);
  return {
    span,
    line: lineNumberAt(code, leading[0]?.span[0] ?? 0),
    tables: isShown ? unique(tables.filter(isPresent)) : undefined,
    pads: leading.every(({ behaviour }) => behaviour.pads),
    sought: unique(writers.flatMap(({ behaviour }) => behaviour.sought)).filter(
      (name) => !written.includes(name),
    ),
    named: written.flatMap((name): ColumnList['named'] => {
      const fate = fateOf(name);
      return fate ? [[name, fate]] : [];
    }),
    others: agreed(leading.map(({ behaviour }) => behaviour.others)) ?? 'unknown',
  };
}
