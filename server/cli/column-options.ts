import { LineamentError } from '@/engine/errors';
import { findColumn } from '@/engine/measure/columns/names';
import { type ColumnProfile, profileColumns } from '@/engine/measure/columns/profile';
import { RecordSplitter } from '@/engine/measure/csv/records';
import { checkSelection, type Selection } from '@/engine/measure/selection';
import type { Source } from '@/engine/measure/table/source';
import type { Policy } from '@/engine/policy/policy';

/** What `measure` and `mitigate` both take. */
export interface TableOptions {
  csv: string;
  columns: string[];
  sensitive?: string;
  person?: string;
  k?: number;
  policy?: string;
}

/** A chosen column keeps the name that it was asked for by, so that a script finds it in the result. */
export function chooseColumns(
  source: Source,
  options: TableOptions,
  policy: Policy,
): { profiles: ColumnProfile[]; selection: Selection } {
  const spellings = new Map<number, string>();
  const choose = (name: string): number => {
    const position = findColumn(source, name);
    spellings.set(position, name);
    return position;
  };
  const selection = {
    quasiIdentifiers: namesIn(source, options.columns, '--columns').map(choose),
    sensitive: options.sensitive === undefined ? undefined : choose(options.sensitive),
    person: options.person === undefined ? undefined : choose(options.person),
  };
  const profiles = profileColumns(source, policy.pii).map((profile) => ({
    ...profile,
    name: spellings.get(profile.position) ?? profile.name,
  }));
  checkSelection(selection, profiles);
  return { profiles, selection };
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
