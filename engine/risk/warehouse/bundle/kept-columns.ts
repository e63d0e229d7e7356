import { LineamentError } from '@/engine/base/errors';
import type { Concern } from '@/engine/risk/release/release';
import type { TableFix } from '../compare-fixes';
import type { TableColumn, WarehouseTable } from '../describe-table';
import { findTableColumn, type Question, type Subject } from '../question';

/** By the names of a table's columns. */
export interface Keeping {
  /** The columns that pass as they are, besides the sensitive one. */
  keep?: readonly string[];
  confirmed?: readonly string[];
}

/** Kinds in which any one fact narrows down the others, as a town does a postcode. */
const OVERLAPPING = ['location', 'birth-date'];

/** The columns to keep. It throws unless each that is a concern has been confirmed. */
export function keptColumns(
  subject: Subject,
  { steps }: TableFix,
  { keep = [], confirmed = [] }: Keeping,
): TableColumn[] {
  const { table, columns, person, sensitive } = subject;
  const namesOf = (found: readonly TableColumn[]): string[] => found.map(({ name }) => name);
  const [kept = [], accepted = []] = [keep, confirmed].map((names) =>
    names.map((name) => findTableColumn(table, name)),
  );
  const question = { columns: namesOf(columns), person: person?.name, sensitive: sensitive?.name };
  const open = concernsIn(table, question, steps, namesOf(kept)).filter(
    ({ column }) => !namesOf(accepted).includes(column),
  );
  if (open.length === 0) return kept;
  const reasons = open.map(({ column, reason }) => `"${column}" ${reason}.`).join(' ');
  throw new LineamentError(
    'refused',
    `No model was written. ${reasons} Leave each out, or name it in --confirm.`,
  );
}

/** Nobody may see a value of the table, so a column is judged by what the catalog knows of it. */
export function concernsIn(
  table: WarehouseTable,
  { columns, person, sensitive }: Question,
  steps: TableFix['steps'],
  keep: readonly string[],
): Concern[] {
  const coarser = table.columns.filter(
    ({ name }) => (steps[columns.indexOf(name)]?.kind ?? 'keep') !== 'keep',
  );
  return table.columns.flatMap(({ name, family, isIdentifier, mayIdentify }, position) => {
    const isKept = keep.includes(name) && name !== person && !columns.includes(name);
    if (isIdentifier && (isKept || name === sensitive))
      return { position, column: name, reason: 'identifies a row or a person' };
    if (isKept && mayIdentify) return { position, column: name, reason: 'may identify a row or a person' };
    const undone =
      isKept && OVERLAPPING.includes(family ?? '') && coarser.find((other) => other.family === family);
    return undone
      ? { position, column: name, reason: `may give back what was hidden in ${undone.name}` }
      : [];
  });
}
