import type { Finding } from '@/engine/findings/finding';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { createViewContext, type ViewContext } from '@/engine/reports/views/view-context';
import { scan } from '@/engine/scan/scan';
import { catalogOf, type SeededTable, TAKEN_AT } from './seeded-catalogs';

interface Setting {
  person: string;
  event: string;
  /** How many tables copy the faulty one, in a chain. */
  readers: number;
  isCharted?: boolean;
  isTopTier?: boolean;
}

const SETTINGS: readonly Setting[] = [
  { person: 'customer', event: 'order', readers: 0 },
  { person: 'patient', event: 'visit', readers: 1 },
  { person: 'employee', event: 'shift', readers: 3, isTopTier: true },
  { person: 'student', event: 'exam', readers: 1, isCharted: true },
  { person: 'member', event: 'claim', readers: 4, isCharted: true, isTopTier: true },
];

interface Seed {
  /** The readers copy the last of these. */
  tables: SeededTable[];
  baseline?: SeededTable[];
}

const ledger = (event: string): string[] =>
  ['no', 'total', 'currency', 'channel', 'discount', 'tax', 'status', 'batch'].map(
    (word) => `${event}_${word}`,
  );

/** For each detector, a small catalog with its fault in it. */
const FAULTS: Record<string, (setting: Setting) => Seed> = {
  'pii-regression': ({ person }) => ({
    tables: [
      { name: `raw_${person}s`, columns: [`${person}_id`, 'email!'] },
      { name: `${person}_contacts`, copies: [`raw_${person}s.email`] },
    ],
  }),
  'ownership-gap': ({ event }) => ({
    tables: [{ name: `${event}s`, columns: ledger(event), isUnowned: true }],
  }),
  'lineage-break': ({ event }) => ({
    tables: [
      { name: `legacy_${event}s`, columns: ledger(event), isRemoved: true },
      { name: `${event}s`, copies: [`legacy_${event}s.${event}_total`] },
    ],
  }),
  'freshness-violation': ({ event, readers }) => ({
    tables: [{ name: `${event}s`, columns: ledger(event), daysOld: 2 + 3 * readers }],
  }),
  'silent-duplicate': ({ event }) => ({
    tables: [`${event}s_copy`, `${event}s`].map((name) => ({ name, columns: ledger(event) })),
  }),
  'schema-drift': ({ event }) => ({
    baseline: [{ name: `${event}s`, columns: ledger(event) }],
    tables: [{ name: `${event}s`, columns: ledger(event).slice(1) }],
  }),
  'privacy-convergence': ({ person }) => ({
    tables: [
      { name: `${person}_addresses`, columns: [`${person}_id`, 'zip_code'] },
      { name: `${person}_details`, columns: [`${person}_id`, 'birth_date', 'gender'] },
      {
        name: `${person}_profiles`,
        copies: [`${person}_id`, 'birth_date', 'gender']
          .map((column) => `${person}_details.${column}`)
          .concat(`${person}_addresses.zip_code`),
      },
    ],
  }),
  'join-risk': ({ person }) => ({
    tables: [
      { name: `${person}s`, columns: [`${person}_id`] },
      { name: `${person}_homes`, copies: [`${person}s.${person}_id`], columns: ['zip_code'] },
      { name: `${person}_births`, copies: [`${person}s.${person}_id`], columns: ['birth_date', 'gender'] },
    ],
  }),
};

export interface SeededFinding {
  context: ViewContext;
  finding: Finding;
}

/** Eight faults in five settings. The real detectors find each, so its severity is theirs. */
export function seededFindings(): SeededFinding[] {
  return SETTINGS.flatMap((setting) =>
    Object.entries(FAULTS).map(([detector, plant]) => {
      const { tables, baseline } = plant(setting);
      const readers = readersOf((baseline ?? tables).at(-1), setting);
      const build = (own: SeededTable[]): ViewContext['catalog'] =>
        catalogOf([...own.map((table) => ({ ...table, isTopTier: setting.isTopTier })), ...readers]);
      const catalog = build(tables);
      const finding = scan({
        ...{ catalog, policy: DEFAULT_POLICY, now: TAKEN_AT },
        baseline: baseline && build(baseline),
      }).findings.find((one) => one.detector === detector);
      if (!finding) throw new Error(`${detector} no longer finds the fault seeded among ${setting.event}s`);
      return { context: createViewContext(catalog, DEFAULT_POLICY), finding };
    }),
  );
}

function readersOf(source: SeededTable | undefined, { event, readers, isCharted }: Setting): SeededTable[] {
  const column = source?.copies?.[0]?.split('.')[1] ?? source?.columns?.[0];
  const names = ['daily', 'weekly', 'monthly', 'yearly'].slice(0, readers).map((span) => `${span}_${event}s`);
  return names.map((name, at) => ({
    name,
    copies: [`${names[at - 1] ?? source?.name}.${column}`],
    isCharted: isCharted && at === readers - 1,
  }));
}
