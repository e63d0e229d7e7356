import { compareTypes } from '../compare-types';

/** Whether dbt takes a column of this type for the one that a contract states. It does not compare lengths. */
export function isContractMet(stated: string, actual: string, grammar: string): boolean {
  // DuckDB's adapter alone reports the precision of a decimal as a part of its type.
  const sizes = grammar === 'duckdb' ? /(?<=char|varying|text|string)\s*\(.*?\)/gi : /\(\s*\d[\d\s,]*\)/g;
  const typed = (type: string) => ({ nativeType: type.replace(sizes, ''), type: 'unknown' as const });
  const { verdict } = compareTypes(typed(stated), typed(actual), grammar);
  return verdict === 'same' || verdict === 'unknown';
}
