import { LineamentError } from '@/engine/base/errors';
import type { Policy } from '@/engine/policy/policy';
import { findColumn } from '@/engine/risk/columns/names';
import { type ColumnProfile, profileColumns } from '@/engine/risk/columns/profile';
import { RecordSplitter } from '@/engine/risk/csv/records';
import type { Reading } from '@/engine/risk/files/format';
import type { OnProgress } from '@/engine/risk/progress';
import { checkSelection, positionsIn, type Selection } from '@/engine/risk/selection';
import type { Database } from '@/engine/risk/table/host';
import type { Source } from '@/engine/risk/table/source';
import { Table } from '@/engine/risk/table/table';

/** What `measure` and `mitigate` both take. */
export interface TableOptions extends Reading {
  csv: string;
  columns: string[];
  sensitive?: string;
  /** False counts rows. */
  person?: string | false;
  k?: number;
  policy?: string;
}

interface Chosen {
  profiles: ColumnProfile[];
  selection: Selection;
}

/** A chosen column keeps the name that it was asked for by, so that a script finds it in the result. */
export function chooseColumns(source: Source, options: TableOptions, policy: Policy): Chosen {
  const spellings = new Map<number, string>();
  const choose = (name: string): number => {
    const position = findColumn(source, name);
    spellings.set(position, name);
    return position;
  };
  const selection = {
    quasiIdentifiers: namesIn(source, options.columns, '--columns').map(choose),
    sensitive: options.sensitive === undefined ? undefined : choose(options.sensitive),
    person: typeof options.person === 'string' ? choose(options.person) : undefined,
  };
  const profiles = profileColumns(source, policy.pii).map((profile) => ({
    ...profile,
    name: spellings.get(profile.position) ?? profile.name,
  }));
  checkSelection(selection, profiles);
  return { profiles, selection };
}

/** Reads the chosen columns and `others`. Unless the options say who is who, a person's key that repeats does. */
export async function loadChosen(
  { source, database }: { source: Source; database: Database },
  { profiles, selection }: Chosen,
  { person, others = [] }: Pick<TableOptions, 'person'> & { others?: readonly number[] },
  onProgress: OnProgress,
): Promise<{ table: Table; selection: Selection; notes: string[] }> {
  const used = positionsIn(selection);
  const table = await Table.load(database, source, profiles, [...used, ...others], onProgress);
  const found = person === undefined ? await table.repeatedPerson(used) : undefined;
  if (found === undefined) return { table, selection, notes: [...table.notes] };
  const note = `${table.profileOf(found).name} repeats, so people were counted by it. --no-person counts rows.`;
  return { table, selection: { ...selection, person: found }, notes: [...table.notes, note] };
}

/** Each list is a line of CSV, unless the whole of it is a column's name. */
export function namesIn({ headers }: Source, lists: readonly string[], flag: string): string[] {
  return lists.flatMap((list) => {
    if (headers.includes(list)) return list;
    const records = [...new RecordSplitter(flag, ',').split(list, true)];
    return records.flatMap(({ cells }) => cells.map((cell) => cell.trim())).filter(Boolean);
  });
}

/** Reads `COLUMN=VALUE` options into a map by position. Either side may itself hold an equals sign. */
export function assignmentsOf(
  source: Source,
  { quasiIdentifiers }: Selection,
  flag: string,
  given: readonly string[],
): Map<number, string> {
  const values = new Map<number, string>();
  for (const text of given) {
    const refuse = (cause: string): LineamentError =>
      new LineamentError('bad-input', `${flag} ${text} ${cause}.`);
    const name = source.headers.find((header) => header.includes('=') && text.startsWith(`${header}=`));
    const split = name?.length ?? text.indexOf('=');
    if (split < 1 || split === text.length - 1) throw refuse('needs a column, an equals sign and a value');
    const position = findColumn(source, text.slice(0, split));
    if (!quasiIdentifiers.includes(position)) throw refuse('names a column that is not in --columns');
    if (values.has(position)) throw refuse('names a column for the second time');
    values.set(position, text.slice(split + 1));
  }
  return values;
}
