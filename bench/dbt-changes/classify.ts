import { EXCEPT_LIST, EXPECTED_LIST } from './features/jinja';
import { DESCRIPTION } from './features/models';
import type { Mutation } from './mutate';

interface Values {
  type: string;
  values: unknown[];
}

export interface Observed {
  tables: Record<string, Record<string, Values>>;
  errors: string[];
}

export interface Outcome {
  isCompiled: boolean;
  failures: { node: string; file: string; message: string }[];
  after?: Observed | null;
}

/** In the order in which they are tried. All between `dbt fails` and `harmless` are harms of a head that dbt builds. */
export const CLASSES = [
  'does not compile',
  'dbt fails',
  'a query fails',
  'a published model breaks',
  'values go NULL',
  'types change downstream',
  'values change',
  'a name is left behind',
  'harmless',
] as const;

export interface Truth {
  kind: (typeof CLASSES)[number];
  evidence: string;
  failures: Outcome['failures'];
}

/** The places that are made to outlive a column. */
const TOLERANT_PLACES = [DESCRIPTION, EXCEPT_LIST, EXPECTED_LIST];

const WIDENINGS = ['INTEGER to BIGINT', 'DECIMAL(10,2) to DECIMAL(18,2)'];

type Harm = [Truth['kind'], string];

/** `control` is the warehouse after one more run of the base, over the same new rows as the head had. */
export function classify(
  mutation: Mutation,
  control: Observed,
  { isCompiled, failures, after }: Outcome,
): Truth {
  if (!after) {
    const evidence = failures.map(({ node, message }) => `${node}: ${message}`).join('\n');
    return { kind: isCompiled ? 'dbt fails' : 'does not compile', evidence, failures };
  }
  const harms: Harm[] = [
    ...after.errors.map((error): Harm => ['a query fails', error]),
    ...Object.entries(control.tables).flatMap(([table, columns]) =>
      Object.entries(columns)
        // A snapshot's own columns hold the time of the run.
        .filter(([column]) => !column.startsWith('dbt_'))
        .flatMap(([column, before]) => harmsTo(table, column, before, mutation, after)),
    ),
    ...namesLeftBehind(mutation),
  ];
  const [kind, evidence] = harms.sort(([a], [b]) => CLASSES.indexOf(a) - CLASSES.indexOf(b))[0] ?? [
    'harmless',
    '',
  ];
  return { kind, evidence, failures };
}

function harmsTo(table: string, column: string, before: Values, mutation: Mutation, after: Observed): Harm[] {
  const place = `${table}.${column}`;
  const { fate, isOwn } = mutation.fates.find((each) => each.table === table && each.column === column) ?? {};
  const columns = after.tables[table] ?? {};
  const isPublished = mutation.published.includes(table);
  if (isPublished && !columns[column]) return [['a published model breaks', `${place} is gone`]];
  const now = columns[fate?.kind === 'rename' ? fate.name : column];
  // A column may go. Whatever still needed it has failed, or shows the loss in its own values.
  if (!now || fate?.kind === 'drop') return [];

  const retyping = `${before.type} to ${now.type}`;
  if (before.type !== now.type && !WIDENINGS.includes(retyping)) {
    if (isPublished) return [['a published model breaks', `${place} goes from ${retyping}`]];
    return isOwn ? [] : [['types change downstream', `${place} goes from ${retyping}`]];
  }
  if (nullsIn(now) > nullsIn(before)) return [['values go NULL', place]];
  return isSameValues(before, now) ? [] : [['values change', place]];
}

const nullsIn = ({ values }: Values): number => values.filter((value) => value === null).length;

function isSameValues(a: Values, b: Values): boolean {
  const [first, second] = [a, b].map(
    ({ values }) => `${values.map((value) => JSON.stringify(value)).sort()}`,
  );
  return first === second;
}

/** Code that this run did not reach, or that met a column which an incremental table kept, fails on a later one. */
function namesLeftBehind({ kind, reached }: Mutation): Harm[] {
  if (kind !== 'drop' && kind !== 'rename') return [];
  return reached
    .filter(({ place, isAdapted }) => !isAdapted && !TOLERANT_PLACES.includes(place))
    .map(({ place }) => ['a name is left behind', place]);
}
