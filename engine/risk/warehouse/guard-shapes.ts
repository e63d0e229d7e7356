import { isRecord } from '@/engine/base/collections';
import { DATE_STEPS } from '@/engine/risk/ladders/steps';
import { fieldsOf, listOf, open } from '@/engine/sql/parse/ast';
import type { Parser } from '@/engine/sql/parse/parse-sql';
import { stepSql } from './dialect';
import { personSql, secretSql } from './spellings-sql';

// How the guard compares a query's expressions with those that we write ourselves.

/** What the parser notes about spelling, which changes no meaning. */
const SPELLING = new Set(['span', 'original_name', 'alias_explicit_as', 'alias_keyword', 'quoted']);

const TEXT = { name: 'c', isText: true };

export class Refusal extends Error {}

export function refuse(reason: string): never {
  throw new Refusal(reason);
}

export function columnNameOf(node: unknown): string | null {
  const [kind, fields] = open(node);
  return kind === 'column' && Object.keys(fields).join() === 'name'
    ? String(fieldsOf(fields.name).name)
    : null;
}

/** The shapes of the expressions that we generate ourselves, as this dialect's parser reads them. */
export function ladderShapes(grammar: string, parse: Parser): Set<string> {
  const steps = [
    { kind: 'keep' },
    { kind: 'prefix', length: 1 },
    { kind: 'band', width: 1 },
    { kind: 'band', width: 0.5 },
    { kind: 'rare', share: 1, minRows: 1 },
    ...DATE_STEPS,
  ] as const;
  return shapesOf(['c', ...steps.map((step) => stepSql(step, TEXT, grammar))], parse);
}

/** One column, as it is or with its spellings made one. */
export function isCountable(node: unknown, grammar: string, parse: Parser): boolean {
  const names: string[] = [];
  const shapes = shapesOf(['c', secretSql(TEXT, grammar), personSql(TEXT, grammar)], parse);
  return shapes.has(shapeOf(node, names)) && new Set(names).size === 1;
}

function shapesOf(expressions: readonly string[], parse: Parser): Set<string> {
  const select = statementOf(`SELECT ${expressions.join(', ')} FROM t`, parse);
  return new Set(listOf(open(select)[1].expressions).map((item) => shapeOf(item, [])));
}

export function statementOf(sql: string, parse: Parser): unknown {
  return listOf(essenceOf(parse(sql).ast))[0];
}

/** An expression with its columns and numbers blanked. The columns are added to `names`. */
export function shapeOf(node: unknown, names: string[]): string {
  return JSON.stringify(node, (_key, member) => {
    const name = columnNameOf(member);
    // The parser takes the form that NORMALIZE is given for a column.
    if (name === 'NFKD') return member;
    if (name === null) return fieldsOf(member).literal_type === 'number' ? 'number' : member;
    names.push(name);
    return 'column';
  });
}

export function numbersIn(node: unknown): number[] {
  const { literal_type: type, value } = fieldsOf(node);
  if (type === 'number') return [Number(value)];
  return typeof node === 'object' && node !== null ? Object.values(node).flatMap(numbersIn) : [];
}

/** Without what is absent, and without spelling. A comment is refused, since some engines run what is in one. */
export function essenceOf(node: unknown): unknown {
  if (Array.isArray(node)) return node.map(essenceOf);
  if (!isRecord(node)) return node;
  const kept = Object.entries(node).filter(
    ([key, value]) =>
      !SPELLING.has(key) &&
      value !== null &&
      value !== undefined &&
      value !== false &&
      listOf(value).length > 0,
  );
  if (kept.some(([key]) => key.includes('comment'))) refuse('It has a comment.');
  return Object.fromEntries(kept.map(([key, value]) => [key, essenceOf(value)]));
}
