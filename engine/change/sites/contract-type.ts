import { compareTypes, type Typed } from '../compare-types';
import { typedAs } from '../type-class';

/** Whether dbt takes a column of this type for the one that a contract states. It does not compare lengths. */
export function isContractMet(stated: string, actual: string, grammar: string): boolean {
  // DuckDB's adapter alone reports the precision of a decimal as a part of its type.
  const sizes = grammar === 'duckdb' ? /(?<=char|varying|text|string)\s*\(.*?\)/gi : /\(\s*\d[\d\s,]*\)/g;
  const [promised, given] = [stated, actual].map((type) => typedAs(type.replace(sizes, ''), grammar)) as [
    Typed,
    Typed,
  ];
  const { verdict } = compareTypes(promised, given, grammar);
  return verdict === 'same' || verdict === 'unknown';
}
