import { uniqueBy } from '@/engine/base/collections';
import type { Name } from '../syntax';
import type { Analysis } from './analysis';
import type { OpaqueSource, OutputColumn } from './relation';
import type { Binding, Scope } from './scope';

// Placing a name among sources whose columns are unknown.

/** The fields of an unnested struct may be named bare. Beside an unknown table, that is likely only with no alias to use. */
export function mysteriesOf({ opaques, bindings, analysis }: Scope): readonly OpaqueSource[] {
  if (!bindings.some(({ hiddenFields }) => hiddenFields)) return opaques;
  const isBare = ({ name }: Binding): boolean => analysis.rules.hasValueTables && name[0] === 'unnest';
  const unnested = opaques.length > 0 ? bindings.filter(isBare) : bindings;
  return [...opaques, ...unnested.flatMap(({ hiddenFields }) => hiddenFields ?? [])];
}

export function answersOf(opaques: readonly OpaqueSource[], name: Name, analysis: Analysis): OutputColumn[] {
  const answers = opaques.flatMap(
    (opaque) => opaque.columnNamed(analysis.spell(name), analysis.keyOf(name)) ?? [],
  );
  return uniqueBy(answers, ({ term }) => term);
}

/** A name can be placed only when a single source of unknown columns could hold it. */
export function askMysteries(
  opaques: readonly OpaqueSource[],
  name: Name,
  analysis: Analysis,
): OutputColumn | undefined {
  const [only, other] = answersOf([...new Set(opaques)], name, analysis);
  if (only && !other) return only;
  const places = [...new Set(opaques.map(({ what }) => what))].join(' or ');
  analysis.blindSpots.add(`The column ${name.text} could come from ${places}, whose columns are unknown.`);
  return undefined;
}

/**
 * A subquery's bare name is its own table's column if that table has one, and otherwise the outer query's.
 * With no schema to tell, the nearest gives the value, and all of them count as used.
 */
export function settleAmong(
  candidates: readonly OutputColumn[],
  name: Name,
  analysis: Analysis,
): OutputColumn | undefined {
  const [nearest, ...others] = uniqueBy(candidates, ({ term }) => term);
  doubtOuter(others, name, analysis);
  for (const other of others) {
    analysis.need(other, name.span);
    analysis.use('WHERE', other.term);
  }
  return nearest;
}

export function doubtOuter(columns: readonly OutputColumn[], name: Name, analysis: Analysis): void {
  for (const column of columns.flatMap(({ starred }) => starred)) {
    const { table } = column;
    const reason = `A subquery names ${name.text}, which is ${table.name}.${column.name} unless its own table has one. That table has no schema.`;
    analysis.doubts.push({ table, name: column.name, reason, guess: name.span });
  }
}
