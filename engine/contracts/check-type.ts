import type { ContractOrigin } from '@/engine/catalog/contracts/contract';
import { compareTypes, type TypeChange, type Typed } from '@/engine/change/compare-types';
import { parseType } from '@/engine/change/sql-type';

const KEPT: TypeChange = { verdict: 'same' };
/** Written by a person, such a name promises a kind of value, and the warehouse picks the size. */
const UNSIZED =
  /^(string|text|varchar|char|character varying|bytes|binary|number|numeric|decimal|int|integer|float|double|timestamp|datetime|time)$/i;
/** Connectors and adapters disagree on what to call these. */
const CONTAINERS: ReadonlySet<string | undefined> = new Set(['array', 'struct', 'map', 'json']);

/** Whether a column's type keeps a promise. One that only widens does, since every promised value still fits. */
export function checkType(
  promised: Typed,
  actual: Typed,
  grammar: string,
  origin: ContractOrigin,
): TypeChange {
  if (promised.nativeType === null && promised.type === 'unknown') return KEPT;
  const change = compareTypes(promised, actual, grammar);
  // Ours was copied from the catalog, so any difference is a real one.
  if (origin === 'lineament') return change;

  const spelling = promised.nativeType?.trim() ?? '';
  const isSameClass = promised.type !== 'unknown' && promised.type === actual.type;
  const isContainer = ({ nativeType, type }: Typed): boolean =>
    type === 'nested' || CONTAINERS.has(parseType(nativeType ?? '', grammar)?.family);
  const isSized = /\(\s*\d/.test(spelling);
  switch (change.verdict) {
    case 'narrows':
      return UNSIZED.test(spelling) ? KEPT : change;
    case 'changes-family':
      return isSameClass || (isContainer(promised) && isContainer(actual)) ? KEPT : change;
    case 'unknown': {
      const family = parseType(spelling, grammar)?.family;
      const isSameFamily = family && family === parseType(actual.nativeType ?? '', grammar)?.family;
      return !isSized && (isSameClass || isSameFamily) ? KEPT : change;
    }
    default:
      return change;
  }
}
