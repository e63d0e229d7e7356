import type { Draft } from '../draft';
import type { Plan } from '../plan';
import { addModel, listed, listedOrStarred, starred } from '../selections';
import { columnsOf, conditionOn, type Table } from '../tables';

const ENFORCED = { contract: { enforced: true } };

function contractColumns(draft: Draft, table: Table): { name: string; data_type: string }[] {
  const declared = columnsOf(table).flatMap((column) => {
    const fate = draft.follow(column, 'contract', ['drop', 'rename', 'retype']);
    if (fate?.kind === 'drop') return [];
    return {
      name: fate?.kind === 'rename' ? fate.name : column.name,
      data_type: fate?.kind === 'retype' ? fate.type : column.type,
    };
  });
  const added = draft.added.get(table);
  return added && draft.adapts('contract')
    ? [...declared, { name: added.name, data_type: added.type }]
    : declared;
}

export function contractedModel(plan: Plan): void {
  const select = plan.random.chance(65) ? starred : listed;
  const materialized = plan.random.pick(['table', 'table', 'view']);
  const table = addModel(plan, select(plan, plan.table(), 'dim'), materialized);
  const checked = materialized === 'table' && plan.random.chance(50) ? [plan.column(table)] : [];
  table.hasContract = true;
  plan.shared.push(table);
  plan.write((draft) =>
    Object.assign(draft.tableEntry(table), {
      config: ENFORCED,
      columns: contractColumns(draft, table),
      constraints: checked.flatMap((column) =>
        draft
          .values(column, 'constraint')
          .map((value) => ({ type: 'check', expression: conditionOn(column, value) })),
      ),
    }),
  );
}

export function publicModel(plan: Plan): void {
  const table = addModel(plan, listedOrStarred(plan, plan.table(), 'pub'), 'table');
  const hasContract = plan.random.chance(50);
  plan.published.push(table);
  plan.write((draft) =>
    Object.assign(draft.tableEntry(table), {
      config: { access: 'public', ...(hasContract && ENFORCED) },
      ...(hasContract && { columns: contractColumns(draft, table) }),
    }),
  );
}

export function versionedModel(plan: Plan): void {
  const [from, name] = [plan.table(), plan.newName('api')];
  const versions = [1, 2].map((version) => {
    const selection = listedOrStarred(plan, from, 'api');
    Object.assign(selection.table, { name: `${name}_v${version}`, ref: `ref('${name}', v=${version})` });
    return addModel(plan, selection, 'table');
  });
  const access = plan.random.pick(['public', 'protected']);
  plan.published.push(...versions);
  plan.write((draft) =>
    Object.assign(draft.entry('models', name), {
      latest_version: 2,
      config: { access, ...ENFORCED },
      versions: versions.map((table, at) => ({ v: at + 1, columns: contractColumns(draft, table) })),
    }),
  );
  if (plan.random.chance(50)) addModel(plan, listed(plan, plan.random.pick(versions), 'client'));
}
