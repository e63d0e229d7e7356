import { type BlindStep, partitionBy, stepSql } from './dialect';
import { relationSql, type Subject } from './question';
import { personSql, secretSql } from './spellings-sql';

/**
 * The histogram of group sizes: how many groups have each size, and never what a group holds. `steps` makes
 * each column coarser first.
 */
export function histogramSql(subject: Subject, steps: readonly BlindStep[] = []): string {
  const keys = keysOf(subject, steps);
  const { person, secret, relation } = rolesOf(subject);
  if (person) return peopleSql({ keys, person, secret, relation }, subject.grammar);
  const measures = secret ? 'group_size, variety' : 'group_size';
  return [
    `SELECT ${measures}, COUNT(*) AS group_count`,
    'FROM (',
    `  SELECT COUNT(*) AS group_size${secret ? `, COUNT(DISTINCT ${secret}) AS variety` : ''}`,
    `  FROM ${relation}`,
    `  GROUP BY ${keys.join(', ')}`,
    ') classes',
    `GROUP BY ${measures}`,
  ].join('\n');
}

/** Fails unless the table can be read, and reads none of it. */
export function probeSql(relation: string): string {
  return `SELECT COUNT(*) AS row_count FROM ${relation} WHERE 1 = 0`;
}

/** What a query takes from the table's rows. Each part is SQL. */
export interface RowsQuery {
  keys: readonly string[];
  person: string | null;
  secret: string | null;
  relation: string;
}

export function keysOf({ columns, grammar }: Subject, steps: readonly BlindStep[]): string[] {
  return columns.flatMap((column, at) => {
    const step = steps[at] ?? { kind: 'keep' };
    return step.kind === 'drop' ? [] : [stepSql(step, column, grammar)];
  });
}

export function rolesOf(subject: Subject): Omit<RowsQuery, 'keys'> {
  const { person, sensitive, grammar } = subject;
  return {
    person: person && personSql(person, grammar),
    secret: sensitive && secretSql(sensitive, grammar),
    relation: relationSql(subject),
  };
}

/** The innermost SELECT of a larger query, and the names of its columns. Nothing around it names the table's own. */
export function chosenSql({ keys, person, secret, relation }: RowsQuery): { sql: string; names: string[] } {
  const items = [
    ...keys.map((key, at) => [`key_${at + 1}`, key]),
    ['person', person],
    ['secret', secret],
  ].filter(([, value]) => value);
  return {
    sql: select(
      items.map(([name, value]) => `${value} AS ${name}`),
      relation,
    ),
    names: items.map(([name]) => String(name)),
  };
}

/**
 * The same histogram, with each person counted once, in their smallest group. Few dialects have
 * COUNT(DISTINCT) as a window, so the first row of each value is marked and the marks are counted.
 */
export function peopleSql(rows: RowsQuery, grammar: string): string {
  const { keys, secret } = rows;
  const { sql: chosen, names } = chosenSql(rows);
  const group = names.slice(0, keys.length);
  const ifSecret = (item: string): string[] => (secret ? [item] : []);
  const rank = (within: string[], by: string): string =>
    `ROW_NUMBER() OVER (${partitionBy(within, grammar)} ORDER BY ${by})`;
  const mark = (column: string): string =>
    `CASE WHEN ${column} IS NOT NULL AND ${rank([...group, column], column)} = 1 THEN 1 END`;
  const firsts = (ranks: string): string => `COUNT(CASE WHEN ${ranks} = 1 THEN 1 END)`;
  const measures = ['group_size', ...ifSecret('variety')];

  const marked = select(
    [
      group.join(', '),
      'person',
      `${mark('person')} AS new_person`,
      ...ifSecret(`${mark('secret')} AS new_secret`),
    ],
    nested(chosen, 'chosen'),
  );
  const sized = select(
    [
      'person',
      `${rank(group, 'person')} AS in_group`,
      `COUNT(new_person) OVER (${partitionBy(group, grammar)}) AS group_size`,
      ...ifSecret(`COUNT(new_secret) OVER (${partitionBy(group, grammar)}) AS variety`),
    ],
    nested(marked, 'marked'),
  );
  const ranked = select(
    [
      ...measures,
      'in_group',
      `${rank(['person'], 'group_size')} AS by_size`,
      ...ifSecret(`${rank(['person'], 'variety')} AS by_variety`),
    ],
    nested(sized, 'sized'),
  );
  const counts = [
    `${firsts('in_group')} AS group_count`,
    'COUNT(*) AS row_count',
    `${firsts('by_size')} AS people`,
    ...ifSecret(`${firsts('by_variety')} AS people_by_variety`),
  ];
  return `${select([...measures, ...counts], nested(ranked, 'ranked'))}\nGROUP BY ${measures.join(', ')}`;
}

export function select(items: readonly string[], from: string): string {
  return `SELECT ${items.join(',\n  ')}\nFROM ${from}`;
}

export function nested(query: string, alias: string): string {
  return `(\n${query.replace(/^/gm, '  ')}\n) ${alias}`;
}
