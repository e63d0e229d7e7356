import { isPresent, unique } from '@/engine/base/collections';
import { platformOfTable } from '@/engine/catalog/relation';
import type { SqlFacts } from '@/engine/catalog/sql-facts';
import type { Catalog, Column } from '@/engine/catalog/types';
import { dialectOf } from '@/engine/sql/dialects';
import { usesIn } from '@/engine/sql/resolve/context-marks';
import { type Call, columnsIn, partsIn, type Term } from '@/engine/sql/term';
import type { SubjectContext } from './context';
import { columnNameOf, type SqlTable } from './sql-table';
import { ENCODINGS, readStep, SAFE_LITERAL } from './steps';

/** A hash or a concatenation of several columns, as dbt's `generate_surrogate_key` makes. */
export interface SurrogateKey {
  column: Column;
  inputs: readonly Column[];
}

/** An expression over one table's columns, given what to put in front of each. */
export type Formula = (alias: string) => string;

const HASH = /^(md5|sha|digest|farm_fingerprint)/;
const TEXT_TYPE = /^(text|string|varchar)$/;
const PLAIN_TYPE = /^(date|(big)?int(eger)?|varchar\(\d+\))$/;
/** Views of views can double an expression at each step. */
const MAX_TERMS = 500;

/** In the order in which they are built. */
export function findSurrogateKeys({ catalog, derivations, naming }: SubjectContext): SurrogateKey[] {
  return [...derivations.order.keys()]
    .flatMap(({ columns }) => columns)
    .flatMap((column) => {
      if (!derivations.isRoot(column) || catalog.edgesInto(column).length < 2) return [];
      const { term, facts } = definitionOf(catalog, column) ?? {};
      if (!term || !facts) return [];
      const calls = [...partsIn(term, keepsApart)].filter((part) => part.kind === 'call');
      const isKey = calls.some(({ name }) => HASH.test(name)) || naming.targetOf(column) !== null;
      const combines = calls.some(({ name }) => name === '||' || name.startsWith('concat'));
      const inputs = unique(columnsIn(term).map(facts.columnOf).filter(isPresent)).sort(
        (a, b) => a.id - b.id,
      );
      return isKey && combines && term.kind === 'call' && keepsApart(term) ? { column, inputs } : [];
    });
}

/** The inputs that arrive whole. Two people may have the same `left(email, 3)`. */
export function wholeInputsOf(catalog: Catalog, { column }: SurrogateKey): Column[] {
  const { term, facts } = definitionOf(catalog, column) ?? {};
  return term && facts
    ? [...partsIn(term, keepsApart)].flatMap((part) => (part.kind === 'column' && facts.columnOf(part)) || [])
    : [];
}

function keepsApart({ name, args: [, type] }: Call): boolean {
  if (name === 'cast') return type?.kind === 'literal' && !/char\(\d{1,2}\)/.test(type.text);
  return ENCODINGS.test(name) || /^(\|\||coalesce|nvl|ifnull|lower|upper|trim)$/.test(name);
}

/** Null where several statements write it, or a self-join may take its inputs from two rows. */
function definitionOf(catalog: Catalog, column: Column): { term: Term; facts: SqlFacts } | null {
  const [only, other] = (catalog.sqlFacts.get(column.asset) ?? []).flatMap((facts) =>
    facts.outputs.filter((output) => output.column === column).map((output) => ({ ...output, facts })),
  );
  return only && !other && usesIn(only.marks()) === '' ? only : null;
}

/**
 * Makes the key again from the rows of one table, through the SQL of any that lie between. `standIn` gives that
 * table's column for one that is joined to it. Null if an input is elsewhere, or a step cannot be repeated exactly.
 */
export function formulaOf(
  catalog: Catalog,
  { column: key }: SurrogateKey,
  { asset, dialect }: SqlTable,
  standIn: (column: Column) => Column | undefined,
): Formula | null {
  let terms = 0;
  function ofColumn(column: Column): Formula | null {
    const own = column.asset === asset ? column : standIn(column);
    if (own) {
      const name = columnNameOf(own, dialect);
      return name === null ? null : (alias) => alias + name;
    }
    const made = definitionOf(catalog, column);
    const isSameDialect = dialectOf(platformOfTable(column.asset)).grammar === dialect.grammar;
    return made && isSameDialect ? ofTerm(made.term, made.facts) : null;
  }

  function ofTerm(term: Term, facts: SqlFacts): Formula | null {
    if (++terms > MAX_TERMS) return null;
    if (term.kind === 'literal') return SAFE_LITERAL.test(term.text) ? () => term.text : null;
    if (term.kind === 'column') {
      const column = facts.columnOf(term);
      return column ? ofColumn(column) : null;
    }
    const around = (
      before: string,
      args: readonly Term[],
      between: string,
      after: string,
    ): Formula | null => {
      const all = args.map((arg) => ofTerm(arg, facts));
      return all.every(isPresent)
        ? (alias) => before + all.map((one) => one(alias)).join(between) + after
        : null;
    };
    const { name, args } = term;
    const type = name === 'cast' && args[1]?.kind === 'literal' ? args[1].text : '';
    if (TEXT_TYPE.test(type))
      return around('CAST(', args.slice(0, 1), '', ` AS ${dialect.writing.textType})`);
    if (PLAIN_TYPE.test(type)) return around('CAST(', args.slice(0, 1), '', ` AS ${type.toUpperCase()})`);
    if (name === '||') return around('(', args, ' || ', ')');
    if (ENCODINGS.test(name) || /^(coalesce|nvl|ifnull|nullif)$/.test(name))
      return around(`${name.toUpperCase()}(`, args, ', ', ')');
    const { step, operand } = readStep(term, dialect.grammar) ?? {};
    return step && operand && step.kind !== 'cast' ? around(step.before, [operand], '', step.after) : null;
  }

  return key.asset === asset ? null : ofColumn(key);
}
