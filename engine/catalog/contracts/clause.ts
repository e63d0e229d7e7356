import * as z from 'zod';
import { count, truncate } from '@/engine/base/prose';

// Clauses are stored in catalogs and with approvals. Released data must keep opening, so only add kinds and optional fields.

const promisedColumn = z.object({
  name: z.string(),
  nativeType: z.string().nullable(),
  type: z.enum(['string', 'number', 'boolean', 'date', 'nested', 'bytes', 'unknown']),
});

const meaning = z.object({
  description: z.string().nullable(),
  terms: z.array(z.object({ urn: z.string(), name: z.string() })),
  currencies: z.array(z.string()),
  units: z.array(z.string()),
  /** `form` is equal for two spellings of one computation, as long as they have the same `basis`. */
  expression: z.object({ text: z.string(), form: z.string(), basis: z.enum(['sql', 'catalog']) }).nullable(),
});

export const clauseSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('column'), column: promisedColumn }),
  z.object({ kind: z.literal('meaning'), name: z.string(), meaning }),
  /** The table has these columns and no others. */
  z.object({ kind: z.literal('closed'), columns: z.array(promisedColumn) }),
  /** Ends the earlier promises about a column. */
  z.object({ kind: z.literal('release'), name: z.string() }),
]);

export type PromisedColumn = z.output<typeof promisedColumn>;
/** What the catalog says that a column means. */
export type PinnedMeaning = z.output<typeof meaning>;
/** One promise of a contract, which is approved and undone by itself. */
export type Clause = z.output<typeof clauseSchema>;

/** Equal for two clauses of which the later overrules the earlier. */
export function slotOf(clause: Clause): string {
  if (clause.kind === 'closed') return 'closed';
  if (clause.kind === 'meaning') return `meaning ${clause.name}`;
  return `column ${clause.kind === 'column' ? clause.column.name : clause.name}`;
}

/** Postgres does not keep the order of keys in JSON, and parsing restores it. */
export function identityOf(clause: Clause): string {
  return JSON.stringify(clauseSchema.parse(clause));
}

/** Overruled clauses are kept, so that undoing an approval brings back the one before it. */
export function inForce(clauses: readonly Clause[]): Clause[] {
  return [...new Map(clauses.map((clause) => [slotOf(clause), clause])).values()];
}

/** What a list of clauses comes to. */
export interface Terms {
  columns: readonly PromisedColumn[];
  allowsExtra: boolean;
  meanings: ReadonlyMap<string, PinnedMeaning>;
}

export function termsOf(clauses: readonly Clause[]): Terms {
  const columns = new Map<string, PromisedColumn>();
  const meanings = new Map<string, PinnedMeaning>();
  const lastClosed = clauses.findLast(({ kind }) => kind === 'closed');
  for (const clause of clauses) {
    if (clause.kind === 'meaning') meanings.set(clause.name, clause.meaning);
    else if (clause.kind === 'column') columns.set(clause.column.name, clause.column);
    else if (clause.kind === 'release')
      for (const promises of [columns, meanings]) promises.delete(clause.name);
    else if (clause === lastClosed) for (const column of clause.columns) columns.set(column.name, column);
  }
  return { columns: [...columns.values()], allowsExtra: !lastClosed, meanings };
}

/** "total is DECIMAL(10,2)". */
export function describeClause(clause: Clause): string {
  switch (clause.kind) {
    case 'column': {
      const { name, nativeType } = clause.column;
      return nativeType ? `${name} is ${truncate(nativeType, 60)}` : `${name} exists`;
    }
    case 'meaning': {
      const units = [...clause.meaning.currencies, ...clause.meaning.units].join(', ');
      return `${clause.name} keeps its meaning${units && ` (${units})`}`;
    }
    case 'release':
      return `${clause.name} need not exist`;
    case 'closed':
      return `the table has just its ${count(clause.columns.length, 'column')}`;
  }
}
