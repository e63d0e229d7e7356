import { type Column, copyOf, TAKEN_AT, type Table } from './estate';
import type { Faults, Planted } from './fault';
import { type Setting, text } from './setting';

const COPIES = ['contacts', 'profiles', 'extract', 'directory', 'audience', 'archive', 'roster'];
const PLACES = ['zip_code', 'postcode', 'postal_code'];
const BIRTHS = ['birth_date', 'date_of_birth', 'dob', 'birth_year'];
const TRAITS = ['gender', 'marital_status', 'job_title', 'nationality'];

export const PRIVACY_FAULTS: Faults = {
  'pii-regression'(setting) {
    const isLabelled = setting.random.chance(60);
    const columns = setting.personalColumns().map((column) => ({ ...column, isLabelled }));
    return copied(setting, setting.people(columns));
  },

  'privacy-convergence'(setting) {
    const { person, random, key } = setting;
    const [homes, details] = traitTables(setting, () => key);
    const column = copyOf({ table: details, column: key });
    const traits = [homes, details].flatMap((table) =>
      table.columns.slice(1).map((trait) => copyOf({ table, column: trait })),
    );
    const name = `${person}_${random.pick(['cohort', 'segments', 'research', 'panel'])}`;
    const table = setting.table('model', name, [column, ...traits]);
    return { tables: [homes, details, table], outlet: { table, column: traits[0] ?? column } };
  },

  'join-risk'(setting) {
    const people = setting.people([]);
    return {
      tables: [people, ...traitTables(setting, () => copyOf({ table: people, column: setting.key }))],
    };
  },

  'forbidden-flow'(setting) {
    const planted = copied(setting, setting.people(setting.personalColumns()));
    const severity = setting.random.pick(['critical', 'high', 'high', 'medium']);
    const never = [{ name: planted.outlet?.table.name }];
    return { ...planted, policy: { rules: [{ name: 'Kept out', data: ['user'], never, severity }] } };
  },

  'retention-conflict'(setting) {
    const kept = (days: number[]): Partial<Table> => ({
      properties: { retention_days: String(setting.random.pick(days)) },
    });
    return copied(setting, setting.people(setting.personalColumns(), kept([30, 90])), kept([365, 3650]));
  },

  'unrecorded-processing'(setting) {
    const people = setting.people(setting.personalColumns());
    const activity = { name: 'Service', purpose: 'To serve', legalBasis: 'contract', retention: '1 year' };
    return {
      ...copied(setting, people),
      policy: { activities: [{ ...activity, places: [{ name: people.name }] }] },
    };
  },

  'exposed-samples'(setting) {
    const { random } = setting;
    const columns = random.chance(25) ? [text(random.pick(PLACES))] : setting.personalColumns();
    const fieldProfiles = columns.map(({ name }) => ({ fieldPath: name, sampleValues: ['value'] }));
    const datasetProfile = { timestampMillis: TAKEN_AT, fieldProfiles };
    return { tables: [setting.people(columns, { aspects: { datasetProfile } })] };
  },
};

/** A table of people, and a table that copies it. */
function copied(setting: Setting, people: Table, more: Partial<Table> = {}): Planted {
  const columns = people.columns.map((column) => copyOf({ table: people, column }));
  const table = setting.table('model', `${setting.person}_${setting.random.pick(COPIES)}`, columns, more);
  return { tables: [people, table], outlet: columns[1] && { table, column: columns[1] } };
}

/** Two tables about the same people, each harmless alone. */
function traitTables(setting: Setting, keyOf: () => Column): [Table, Table] {
  const { person, random } = setting;
  const birth = random.pick(BIRTHS);
  const born: Column = { name: birth, type: birth === 'birth_year' ? 'numeric' : 'date' };
  const traits = random.sample(TRAITS, random.below(2)).map(text);
  const named = (kinds: string[]): string => `${person}_${random.pick(kinds)}`;
  return [
    setting.table('model', named(['addresses', 'homes', 'locations']), [keyOf(), text(random.pick(PLACES))]),
    setting.table('model', named(['details', 'demographics', 'signups']), [keyOf(), born, ...traits]),
  ];
}
