import { DAY } from '@/engine/base/duration';
import { type Column, copyOf, schemaOf, TAKEN_AT, type Table, urnOf } from './estate';
import type { Faults, Planted } from './fault';
import type { Setting } from './setting';

export const HEALTH_FAULTS: Faults = {
  'ownership-gap'(setting) {
    const unowned = setting.events({ isUnowned: true });
    // A catalog with no owner at all gives another finding.
    return { ...alone(setting, unowned), tables: [unowned, setting.people([])] };
  },

  'lineage-break'(setting) {
    const gone = setting.events({ isRemoved: true, queries: 0 });
    const column = copyOf({ table: gone, column: setting.amount });
    const table = setting.table('model', `${setting.event}_ledger`, [column]);
    return { tables: [gone, table], outlet: { table, column } };
  },

  'freshness-violation'(setting) {
    const { random } = setting;
    const at = TAKEN_AT - random.pick([2, 3, 5, 9, 21, 60]) * DAY;
    const operation = { timestampMillis: TAKEN_AT, lastUpdatedTimestamp: at, operationType: 'INSERT' };
    const properties = { freshness_sla: random.pick(['hourly', 'daily']) };
    return alone(setting, setting.events({ properties, aspects: { operation } }));
  },

  'silent-duplicate'(setting) {
    const { event, random, amount } = setting;
    const { columns } = setting.events();
    const table = setting.table('model', `${event}s`, columns);
    const twin = setting.table('model', `${event}s_${random.pick(['copy', 'final', 'new', 'v2'])}`, columns);
    return { tables: [table, twin], outlet: { table, column: amount } };
  },

  'schema-drift'(setting) {
    const before = setting.events();
    return { ...alone(setting, before), baseline: [before], tables: [altered(setting, before)] };
  },

  'contract-violation'(setting) {
    const promised = setting.events();
    const schemaAssertion = {
      entity: urnOf(promised),
      compatibility: 'SUPERSET',
      schema: schemaOf(promised.columns),
    };
    const assertionInfo = { type: 'DATA_SCHEMA', schemaAssertion };
    return {
      ...alone(setting, promised),
      tables: [altered(setting, promised)],
      entities: [{ urn: 'urn:li:assertion:schema', aspects: { assertionInfo } }],
    };
  },
};

function alone({ amount }: Setting, table: Table): Planted {
  return { tables: [table], outlet: { table, column: amount } };
}

/** The table with its amount dropped, or turned into text. */
function altered({ amount, random }: Setting, table: Table): Table {
  const retyped: Column[] = random.chance(35) ? [{ ...amount, type: 'varchar' }] : [];
  return { ...table, columns: [...retyped, ...table.columns.filter((column) => column !== amount)] };
}
