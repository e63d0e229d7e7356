import { entryIn } from '../draft';
import { hasName, type Plan } from '../plan';
import { addedItems, SELECT_LIST, selectFrom, selectItem, selectItems } from '../select-list';
import { addModel, copyTable, listedOrStarred } from '../selections';
import { type Column, conditionOn, copyOf } from '../tables';

export const DESCRIPTION = 'description';

export function filteredModel(plan: Plan): void {
  const from = plan.table();
  const { table, sql } = listedOrStarred(plan, from, 'int');
  const [tested, remarked] = [plan.column(from), plan.column(from)];
  const [materialized, spell] = [plan.random.pick(['view', 'table']), plan.spelling()];
  const clause = plan.random.pick<(value: string) => string>([
    (value) => `where ${spell(conditionOn(tested, value))}`,
    (value) => `qualify count(*) over (partition by ${spell(value)}) > 0`,
    (value) => `where exists (select 1 from {{ ${from.ref} }} as other where ${conditionOn(tested, value)})`,
  ]);
  plan.shared.push(table);
  plan.write((draft) => {
    const clauses = draft.values(tested, 'filter').map(clause);
    const comment = `-- Ask upstream before relying on ${remarked.name}.`;
    draft.model(table, [comment, sql(draft), ...clauses].join('\n'), { materialized });
  });
}

/** dbt runs an ephemeral model only inside a reader, so it gets one. */
export function ephemeralModel(plan: Plan): void {
  let table = addModel(plan, listedOrStarred(plan, plan.table(), 'eph'), 'ephemeral');
  if (plan.random.chance(25)) table = addModel(plan, listedOrStarred(plan, table, 'eph'), 'ephemeral');
  plan.shared.push(table, addModel(plan, listedOrStarred(plan, table, 'int')));
}

export function joinedModel(plan: Plan): void {
  const left = plan.table();
  const right = plan.table((table) => table !== left);
  const link = plan.random.chance(40) ? left.key : plan.columnOf(left, 'integer');
  const fromLeft = plan.random.sample(left.others, 2);
  const taken = [left.key, left.time, ...fromLeft].map(({ name }) => name);
  const candidates = right.others.filter(({ name }) => !taken.includes(name));
  const fromRight = plan.random.sample(candidates, 2);
  const table = copyTable(plan, left, 'joined', [...fromLeft, ...fromRight]);
  const bare = [
    ...fromLeft.map((column) => ({ column, rival: right })),
    ...fromRight.map((column) => ({ column, rival: left })),
  ].filter(({ column, rival }) => !hasName(rival, column.name) && plan.random.chance(65));
  const join = plan.random.pick(['join', 'left join']);
  plan.bareNames.push(...bare);
  plan.shared.push(table);
  plan.write((draft) => {
    const isBare = (source: Column): boolean => {
      const rival = bare.find(({ column }) => column === source)?.rival;
      if (!rival) return false;
      const renames = rival.others.map((column) => draft.fates.get(column));
      const gained = [draft.added.get(rival), ...renames.filter((fate) => fate?.kind === 'rename')];
      return !(gained.some((column) => column?.name === source.name) && draft.adapts('bare name in a join'));
    };
    const prefixOf = (source: Column): string =>
      isBare(source) ? '' : fromRight.includes(source) ? 'r.' : 'l.';
    const [ours, theirs] = [draft.name(link, 'join key'), draft.name(right.key, 'join key')];
    const on = ours === theirs ? `using (${ours})` : `on l.${ours} = r.${theirs}`;
    const from = `{{ ${left.ref} }} as l\n${join} {{ ${right.ref} }} as r ${on}`;
    draft.model(table, selectFrom(selectItems(draft, table, { prefixOf }), from));
  });
}

export function aggregateModel(plan: Plan): void {
  const from = plan.table();
  const [group, summed] = [
    plan.columnOf(from, 'varchar', 'boolean'),
    plan.columnOf(from, 'integer', 'decimal(10,2)'),
  ];
  const name = plan.newName('agg');
  plan.write((draft) => {
    const items = [
      `${draft.name(group, 'grouping')} as bucket`,
      'count(*) as entries',
      ...draft.values(summed, SELECT_LIST).map((value) => `sum(${value}) as total`),
      ...draft
        .values(from.time, SELECT_LIST)
        .map((value) => `max(date_trunc('month', ${value})) as last_month`),
    ];
    draft.model({ name }, `${selectFrom(items, `{{ ${from.ref} }}`)}\ngroup by 1`, { materialized: 'table' });
  });
}

/** Two stars are united by position, so a change to one side alone shifts or breaks it. */
export function unionModel(plan: Plan): void {
  const from = plan.table();
  const twin = copyTable(plan, from, 'old', from.others);
  const name = plan.newName('all');
  const operator = plan.random.pick(['union all', 'union all', 'union all by name']);
  plan.write((draft) => {
    draft.model(twin, selectFrom(selectItems(draft, twin), `{{ ${from.ref} }}`));
    const sides = [from, twin].map(({ ref }) => `select * from {{ ${ref} }}`);
    draft.model({ name }, sides.join(`\n${operator}\n`));
  });
  // The union's columns are those of its first side.
  plan.mirrors.push({ name, of: from });
}

export function structModel(plan: Plan): void {
  const from = plan.table();
  const fields = plan.random.sample(from.others, 3).map(copyOf);
  const table = plan.newTable('packed', copyOf(from.key), copyOf(from.time), fields);
  const [read, isLiteral, isPassedOn] = [plan.column(table), plan.random.chance(50), plan.random.chance(40)];
  const access = plan.random.pick<(field: string) => string>([
    (field) => `p.details.${field}`,
    (field) => `details.${field}`,
    (field) => `details['${field}']`,
    (field) => `struct_extract(details, '${field}')`,
  ]);
  const [middle, reader] = [plan.newName('passed'), plan.newName('unpacked')];
  plan.write((draft) => {
    const pairs = [
      ...fields.flatMap((field) => selectItem(draft, field, {})),
      ...addedItems(draft, table),
    ].map((item) => {
      const [, value = item, name = item] = /^(.*) as (\w+)$/.exec(item) ?? [];
      return isLiteral ? `'${name}': ${value}` : `${name} := ${value}`;
    });
    const struct = isLiteral ? `{ ${pairs.join(', ')} }` : `struct_pack(${pairs.join(', ')})`;
    const plain = [table.key, table.time].flatMap((column) => selectItem(draft, column, {}));
    draft.model(table, selectFrom([...plain, `${struct} as details`], `{{ ${from.ref} }}`));
    if (isPassedOn) draft.model({ name: middle }, `select * from {{ ${table.ref} }}`);
    const items = [
      `${draft.name(table.key, SELECT_LIST)} as entry`,
      ...draft.names(read, 'struct field').map((field) => `${access(field)} as picked`),
    ];
    draft.model({ name: reader }, selectFrom(items, `{{ ref('${isPassedOn ? middle : table.name}') }} as p`));
  });
  if (isPassedOn) plan.mirrors.push({ name: middle, of: table });
}

/** A description of a column that is gone does no harm. */
export function describedColumns(plan: Plan): void {
  const table = plan.table(({ hasContract }) => !hasContract);
  const columns = plan.random.sample(table.others, 3);
  plan.write((draft) => {
    for (const name of columns.flatMap((column) => draft.names(column, DESCRIPTION)))
      entryIn(draft.tableEntry(table), 'columns', name).description = `The ${name}, as it was last reported.`;
  });
}
