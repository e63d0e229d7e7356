import { feature, model } from './consumers';
import { type Column, copyOf, type Entity, type Reference } from './estate';
import type { Faults } from './fault';
import type { Setting } from './setting';

export const MODEL_FAULTS: Faults = {
  'target-leakage'(setting) {
    const { random, event } = setting;
    const [name, outcome] = predictionOf(setting);
    const column: Column = { name: outcome, type: 'boolean' };
    const label = { table: setting.table('model', `${event}_outcomes`, [column]), column };
    const leaked = random.pick(['risk_score', 'status_flag', 'followup_due', 'review_weight', 'case_closed']);
    const input = computed(setting, 'training', label, leaked, `case when ${outcome} then 1 else 0 end`);
    return { tables: [label.table, input.table], entities: served(setting, name, input, label) };
  },

  'train-serve-skew'(setting) {
    const { random, amount, person } = setting;
    const source = { table: setting.events(), column: amount };
    const name = `${random.pick(['recent', 'total', 'rolling'])}_${amount.name}`;
    const offline = computed(setting, 'training', source, name, `sum(${amount.name})`);
    const online = computed(
      setting,
      'serving',
      source,
      name,
      `${random.pick(['avg', 'max'])}(${amount.name})`,
    );
    const trained = feature(`${person}_offline`, name, offline);
    return {
      tables: [source.table, offline.table, online.table],
      entities: [
        trained,
        feature(`${person}_online`, name, online),
        ...model(predictionOf(setting)[0], [trained], { isDeployed: random.chance(65) }),
      ],
    };
  },

  'semantic-change'(setting) {
    const table = setting.events();
    const { amount, random } = setting;
    const [before, after] = random.pick([
      ['In USD.', 'In EUR.'],
      ['In dollars.', 'In cents.'],
    ]);
    const described = (description?: string): typeof table => ({
      ...table,
      columns: table.columns.map((column) => (column === amount ? { ...column, description } : column)),
    });
    const input = computed(
      setting,
      'inputs',
      { table, column: amount },
      `mean_${amount.name}`,
      `avg(${amount.name})`,
    );
    return {
      baseline: [described(before), input.table],
      tables: [described(after), input.table],
      entities: served(setting, predictionOf(setting)[0], input),
      outlet: { table, column: amount },
    };
  },

  'compliance-propagation'(setting) {
    const restricted = { ...setting.personalColumns()[0], isLabelled: true };
    const people = setting.people([restricted]);
    const column = copyOf({ table: people, column: restricted });
    const table = setting.table('mart', `${setting.person}_inputs`, [column]);
    const input = feature(`${setting.person}_features`, column.name, { table, column });
    return {
      tables: [people, table],
      entities: [input, ...model(predictionOf(setting)[0], [input], { isDeployed: true })],
    };
  },
};

function predictionOf({ random, industry }: Setting): [model: string, label: string] {
  const [name = '', label = ''] = random.pick(industry.predictions).split(':');
  return [name, label];
}

function computed(
  setting: Setting,
  use: string,
  from: Reference,
  name: string,
  expression: string,
): Reference {
  const column: Column = { name, type: 'numeric', from, expression };
  return { table: setting.table('mart', `${setting.event}_${use}`, [column]), column };
}

/** The column as a feature, and a model that takes it. */
function served({ random, person }: Setting, name: string, input: Reference, label?: Reference): Entity[] {
  const taken = feature(`${person}_features`, input.column.name, input);
  return [taken, ...model(name, [taken], { isDeployed: random.chance(65), label })];
}
