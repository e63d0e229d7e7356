import type * as z from 'zod';
import { isPresent, unique } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { listOf } from '@/engine/base/prose';
import { factsOf } from '@/engine/catalog/aspects/urn';
import type { questionSchema } from '@/engine/risk/schemas';
import type { TableColumn, WarehouseTable } from './describe-table';
import { quote } from './dialect';

/** What to count, by the names of a table's columns. */
export type Question = z.output<typeof questionSchema>;

/** A question that has been checked against its table. */
export interface Subject {
  table: WarehouseTable;
  grammar: string;
  relation: string[];
  columns: TableColumn[];
  person: TableColumn | null;
  sensitive: TableColumn | null;
}

/** `grammar` is that of the warehouse which will run the query, where there is one. */
export function subjectOf(
  table: WarehouseTable,
  question: Question,
  grammar = table.grammar ?? 'generic',
): Subject {
  const find = (name: string): TableColumn => findTableColumn(table, name);
  const columns = unique(question.columns.map(find));
  const [person = null, sensitive = null] = [question.person, question.sensitive].map((name) =>
    name ? find(name) : null,
  );
  if (columns.length === 0)
    throw new LineamentError('bad-input', `Choose the columns of ${table.title} that an outsider may know.`);
  const chosen = [...columns, person, sensitive].filter(isPresent);
  const twice = chosen.find((column, at) => chosen.indexOf(column) !== at);
  if (twice) throw new LineamentError('bad-input', `${twice.name} can have only one role in a measurement.`);
  return {
    table,
    grammar,
    columns,
    person,
    sensitive,
    relation: question.table ? splitName(question.table) : table.relation,
  };
}

export function findTableColumn(table: WarehouseTable, name: string): TableColumn {
  const alike = table.columns.filter((column) => column.name.toLowerCase() === name.toLowerCase());
  const column = alike.length === 1 ? alike[0] : alike.find((candidate) => candidate.name === name);
  if (column) return column;
  const known =
    listOf(
      table.columns.map((other) => other.name),
      30,
    ) || 'none that the catalog knows';
  throw new LineamentError('not-found', `${table.title} has no column "${name}". Its columns are ${known}.`);
}

/** Whether a name in the warehouse means another table. Only the database may differ, as connections name it freely. */
export function namesOtherTable(name: Question['table'], urn: string): boolean {
  if (!name) return false;
  const written = `.${splitName(name).slice(-2).join('.')}`.toLowerCase();
  const own = `.${factsOf(urn).name}`.toLowerCase();
  return !own.endsWith(written) && !written.endsWith(own);
}

/** A part that holds a dot is written in double quotes. */
function splitName(name: string): string[] {
  const parts = [...name.trim().matchAll(/"((?:[^"]|"")*)"|[^.]+/g)].map(
    ([bare, quoted]) => quoted?.replaceAll('""', '"') ?? bare,
  );
  if (parts.length >= 1 && parts.length <= 3) return parts;
  throw new LineamentError('bad-input', `"${name}" is not a table's name, such as database.schema.table.`);
}

export function relationSql({ relation, grammar }: Pick<Subject, 'relation' | 'grammar'>): string {
  return relation.map((part) => quote(part, grammar)).join('.');
}
