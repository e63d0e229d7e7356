import type { Random } from '../random';
import type { Author, Draft, Edit, Fate, Files } from './draft';
import { writeProject } from './generate-project';
import { hasName, type Plan } from './plan';
import { SELECT_LIST } from './select-list';
import { COLUMN_NAMES, type Column, columnsOf, type Table, type Type } from './tables';

/** Text is never retyped, since the cast itself would fail on the data. */
const NEW_TYPES: Partial<Record<Type, string[]>> = {
  integer: ['bigint', 'varchar', 'varchar'],
  'decimal(10,2)': ['decimal(18,2)', 'integer', 'varchar'],
  timestamp: ['date', 'varchar'],
  boolean: ['varchar'],
};

const KINDS = [
  'drop',
  'drop',
  'drop',
  'drop',
  'rename',
  'rename',
  'rename',
  'retype',
  'retype',
  'add',
  'add',
] as const;

export interface Mutation {
  title: string;
  kind: Edit['kind'];
  files: Files;
  queries: string[];
  /** `prod` holds the base's tables. `ci` is an empty schema. */
  compileIn: 'prod' | 'ci';
  /** The places that the edit reaches, and whether the author brought each up to date. */
  reached: Draft['reached'];
  /** What the author means to happen, by table and column. `isOwn` marks the edit itself. */
  fates: { table: string; column: string; fate: Fate; isOwn: boolean }[];
  /** The names of the public and versioned models. */
  published: string[];
}

/** No two are the same change. */
export function drawMutations(plan: Plan, base: Draft, random: Random, size: number): Mutation[] {
  const byFiles = new Map<string, Mutation>();
  while (byFiles.size < size) {
    const mutation = mutate(plan, base, random);
    const key = JSON.stringify(mutation.files);
    if (key !== JSON.stringify(base.finish()) && !byFiles.has(key)) byFiles.set(key, mutation);
  }
  return [...byFiles.values()];
}

function mutate(plan: Plan, base: Draft, random: Random): Mutation {
  const edit = drawEdit(plan, base, random);
  const [manner, author] = drawAuthor(plan, edit, random);
  const head = writeProject(plan, edit, author);
  const tables = [...plan.tables.map((table) => ({ name: table.name, of: table })), ...plan.mirrors];
  return {
    title: `${describe(edit)}, ${manner}`,
    kind: edit.kind,
    files: head.finish(),
    queries: head.queries,
    compileIn: random.chance(30) ? 'ci' : 'prod',
    reached: head.reached,
    published: plan.published.map(({ name }) => name),
    fates: tables.flatMap(({ name, of }) =>
      columnsOf(of).flatMap((column) => {
        const fate = head.fates.get(column);
        const isOwn = name === of.name && head.ownFate(column) !== undefined;
        return fate ? { table: name, column: column.name, fate, isOwn } : [];
      }),
    ),
  };
}

function drawEdit(plan: Plan, base: Draft, random: Random): Edit {
  const tables = plan.tables.filter((table) => !plan.sealed.has(table));
  if (random.chance(2)) return { kind: 'comment', table: random.pick(tables) };
  const kind = random.pick(KINDS);
  const clash =
    plan.bareNames.length > 0 && random.chance(kind === 'add' ? 70 : 15) && random.pick(plan.bareNames);
  if (clash && kind === 'add') return { kind, table: clash.rival, column: { ...clash.column } };
  if (clash && kind === 'rename')
    return { kind, table: clash.rival, column: random.pick(clash.rival.others), name: clash.column.name };

  const { table, column } = drawColumn(tables, base, random);
  const name = random.pick([
    `${column.name}_v2`,
    `new_${column.name}`,
    ...random.sample(COLUMN_NAMES[column.type], 1),
  ]);
  if (kind === 'drop') return { kind, table, column };
  if (kind === 'retype') {
    const types = NEW_TYPES[column.type];
    if (types) return { kind, table, column, type: random.pick(types) };
  } else if (!plan.tables.some((other) => descendsFrom(other, table) && hasName(other, name)))
    return kind === 'add'
      ? { kind, table, column: { name, type: column.type } }
      : { kind, table, column, name };
  return drawEdit(plan, base, random);
}

/** Mostly a column that something other than a select list names, or one upstream of it. Each kind of place is as likely. */
function drawColumn(tables: Table[], base: Draft, random: Random): { table: Table; column: Column } {
  const all = tables.flatMap((table) => columnsOf(table).map((column) => ({ table, column })));
  const mentions = base.mentions.filter(({ place }) => place !== SELECT_LIST);
  if (mentions.length === 0 || random.chance(25)) return random.pick(all);
  const place = random.pick([...new Set(mentions.map((mention) => mention.place))]);
  const line = ancestryOf(random.pick(mentions.filter((mention) => mention.place === place)).column);
  return random.pick(all.filter(({ column }) => line.includes(column)));
}

const ancestryOf = (column: Column): Column[] => [
  column,
  ...(column.source ? ancestryOf(column.source) : []),
];

const descendsFrom = (table: Table, ancestor: Table): boolean =>
  columnsOf(table).some((column) => ancestryOf(column).some((above) => columnsOf(ancestor).includes(above)));

function drawAuthor(plan: Plan, edit: Edit, random: Random): [string, Author] {
  const keepsOldName = random.chance(35);
  const authorWho = (adapts: Author['adapts']): Author => ({ adapts, keepsOldName: () => keepsOldName });
  const thorough = authorWho(() => true);
  const forgotten = random.below(writeProject(plan, edit, thorough).reached.length || 1);
  return random.pick<[string, Author]>([
    ['adapting nothing', authorWho(() => false)],
    ['adapting select lists only', authorWho((place) => place === SELECT_LIST)],
    ['adapting all but one place', authorWho((_, index) => index !== forgotten)],
    ['adapting all that can be', thorough],
  ]);
}

function describe(edit: Edit): string {
  if (edit.kind === 'comment') return `comment on ${edit.table.name}`;
  const subject = `${edit.kind} ${edit.table.name}.${edit.column.name}`;
  if (edit.kind === 'rename') return `${subject} to ${edit.name}`;
  return edit.kind === 'retype' ? `${subject} from ${edit.column.type} to ${edit.type}` : subject;
}
