import { unique } from '@/engine/base/collections';
import { count } from '@/engine/base/prose';
import type { WarehouseTable } from '@/engine/risk/warehouse/describe-table';
import { histogramSql } from '@/engine/risk/warehouse/histogram-sql';
import { subjectOf } from '@/engine/risk/warehouse/question';
import type { Answers } from './answers';
import { findEntry } from './glossary';
import type { Nominated } from './receipt';
import type { NominateTask } from './task';

/** Why the policy will not measure this, or null if it will. */
export function vetoNomination(task: NominateTask, answer: Answers['nominate']): string | null {
  const table = tableOf(task, answer);
  if (!table) return 'That table is not on the shortlist.';
  const columns = columnNamesOf(task, answer).map((name) => table.columns.find((one) => one.name === name));
  if (columns.includes(undefined)) return `Not all of those columns are in ${table.title}.`;
  const identifier = columns.find((column) => column?.isIdentifier);
  if (identifier) return `${identifier.name} identifies a person, so counting by it proves nothing.`;
  if (columns.length < 2) return 'One column is no combination.';
  if (columns.length > task.mostColumns)
    return `It has ${count(columns.length, 'column')}, and warehouse.nominatedColumns allows ${task.mostColumns}.`;
  return columns.some((column) => column?.family) ? null : 'None of those columns is a quasi-identifier.';
}

/** For an answer that the policy has let through. The person to count is the table's own, and not the model's choice. */
export function nominationOf(
  task: NominateTask,
  answer: Answers['nominate'],
): Omit<Nominated, 'job' | 'reason'> {
  const table = tableOf(task, answer);
  if (!table) throw new Error('A nomination must be on the shortlist');
  const columns = columnNamesOf(task, answer);
  const question = { columns, person: table.person && !columns.includes(table.person) ? table.person : null };
  return { asset: table.urn, title: table.title, question, query: histogramSql(subjectOf(table, question)) };
}

function tableOf(
  { shortlist, glossary }: NominateTask,
  answer: Answers['nominate'],
): WarehouseTable | undefined {
  const place = findEntry(glossary, answer.asset)?.place;
  return shortlist.find(({ urn }) => urn === place?.asset && place.column === null);
}

/** A column may be named with its table or without. */
function columnNamesOf({ glossary }: NominateTask, { asset, columns }: Answers['nominate']): string[] {
  const prefix = `${asset.trim().toLowerCase()}.`;
  const idOf = (name: string): string => (name.toLowerCase().startsWith(prefix) ? name : prefix + name);
  return unique(columns.map((name) => findEntry(glossary, idOf(name.trim()))?.place.column ?? name));
}
