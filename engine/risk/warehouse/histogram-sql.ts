import { type BlindStep, quote, secretSql, stepSql } from './dialect';
import { relationSql, type Subject } from './question';

/**
 * The histogram of group sizes: how many groups have each size, and never what a group holds. `steps` makes
 * each column coarser first.
 */
export function histogramSql(subject: Subject, steps: readonly BlindStep[] = []): string {
  const { grammar, columns, person, sensitive } = subject;
  const keys = columns.flatMap(({ name }, at) => {
    const step = steps[at] ?? { kind: 'keep' };
    return step.kind === 'drop' ? [] : [stepSql(step, quote(name, grammar), grammar)];
  });
  const secret = sensitive && secretSql(quote(sensitive.name, grammar), sensitive.form, grammar);
  if (person)
    return peopleSql({ keys, person: quote(person.name, grammar), secret, relation: relationSql(subject) });
  const measures = secret ? 'group_size, variety' : 'group_size';
  return [
    `SELECT ${measures}, COUNT(*) AS group_count`,
    'FROM (',
    `  SELECT COUNT(*) AS group_size${secret ? `, COUNT(DISTINCT ${secret}) AS variety` : ''}`,
    `  FROM ${relationSql(subject)}`,
    `  GROUP BY ${keys.join(', ')}`,
    ') classes',
    `GROUP BY ${measures}`,
  ].join('\n');
}

/** Each part is SQL. */
export interface PeopleQuery {
  keys: readonly string[];
  person: string;
  secret: string | null;
  relation: string;
}

/**
 * The same histogram, with each person counted once, in their smallest group. Few dialects have
 * COUNT(DISTINCT) as a window, so the first row of each value is marked and the marks are counted.
 */
export function peopleSql({ keys, person, secret, relation }: PeopleQuery): string {
  const names = keys.map((_, at) => `key_${at + 1}`);
  const group = names.join(', ');
  const ifSecret = (item: string): string[] => (secret ? [item] : []);
  const rank = (within: string, by: string): string =>
    `ROW_NUMBER() OVER (PARTITION BY ${within} ORDER BY ${by})`;
  const mark = (column: string): string =>
    `CASE WHEN ${column} IS NOT NULL AND ${rank(`${group}, ${column}`, column)} = 1 THEN 1 END`;
  const firsts = (ranks: string): string => `COUNT(CASE WHEN ${ranks} = 1 THEN 1 END)`;
  const measures = ['group_size', ...ifSecret('variety')];

  const chosen = select(
    [
      ...keys.map((key, at) => `${key} AS ${names[at]}`),
      `${person} AS person`,
      ...ifSecret(`${secret} AS secret`),
    ],
    relation,
  );
  const marked = select(
    [group, 'person', `${mark('person')} AS new_person`, ...ifSecret(`${mark('secret')} AS new_secret`)],
    nested(chosen, 'chosen'),
  );
  const sized = select(
    [
      'person',
      `${rank(group, 'person')} AS in_group`,
      `COUNT(new_person) OVER (PARTITION BY ${group}) AS group_size`,
      ...ifSecret(`COUNT(new_secret) OVER (PARTITION BY ${group}) AS variety`),
    ],
    nested(marked, 'marked'),
  );
  const ranked = select(
    [
      ...measures,
      'in_group',
      `${rank('person', 'group_size')} AS by_size`,
      ...ifSecret(`${rank('person', 'variety')} AS by_variety`),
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

function select(items: readonly string[], from: string): string {
  return `SELECT ${items.join(',\n  ')}\nFROM ${from}`;
}

function nested(query: string, alias: string): string {
  return `(\n${query.replace(/^/gm, '  ')}\n) ${alias}`;
}
