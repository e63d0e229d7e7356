import type { Asset, Catalog } from '@/engine/catalog/types';
import type { Site, SiteKind } from '@/engine/dbt/site';
import { lineOfName } from '@/engine/dbt/sites/words';
import { capitalize } from '@/engine/util/prose';
import { grammarOf } from '../diff-schema';
import type { Effect } from '../review';
import { isSameName } from '../same-name';
import { classOf } from '../type-class';
import { isContractMet } from './contract-type';
import { hasUse, type SiteReading, siteReadingsOf } from './read-site';

/** What happens to one column of a table. A rename is a loss and a gain. */
export type ColumnEvent = { name: string } & (
  | { kind: 'lost'; how: string; newName?: string }
  | { kind: 'gained' }
  /** `effect` is null where every old value survives. `how` is a sentence. */
  | { kind: 'retyped'; type: string | null; effect: Effect | null; how: string }
  | { kind: 'redefined'; effect: Effect; how: string }
);

/** Or to the table, which then has the name: it is gone, or its columns are no longer known. */
export type SiteEvent = ColumnEvent | { kind: 'gone' | 'unknown'; name: string };

export interface SiteHarm extends Pick<SiteReading, 'site' | 'owner'> {
  effect: Effect;
  reason: string;
  /** The column that it is about. */
  name: string;
}

/** An effect, and the rest of a sentence that opens with the site's title. */
type Harm = [Effect, string] | false | null;
type Rule = (event: ColumnEvent, reading: SiteReading, table: Asset, catalog: Catalog) => Harm;

const ANSWERS_QUERIES: readonly SiteKind[] = ['semantic-model', 'metric', 'saved-query'];
/** A hook stores what its query yields, and a measure adds it up. */
const KEEPS_VALUES: readonly SiteKind[] = ['hook', 'semantic-model'];
const UNTIL_REFRESH = 'until a full refresh';

/** The sites that a change to a column breaks, or may. */
export function harmsOf(catalog: Catalog, table: Asset, event: SiteEvent): SiteHarm[] {
  const readings = siteReadingsOf(catalog)(table);
  // A hook or a query that was followed into its macros shows what they do with the name.
  const followed = readings
    .filter(
      (reading) =>
        /^(hook|jinja-query)$/.test(reading.site.kind) && hasUse(reading, table, event.name, 'needed'),
    )
    .map(({ site }) => site.node);
  return readings.flatMap((reading): SiteHarm | [] => {
    const { site, owner } = reading;
    if (/^(jinja|macro)$/.test(site.kind) && followed.includes(site.node)) return [];
    const harm = isAboutColumn(event)
      ? (RULES[site.kind] ?? byName)(event, reading, table, catalog)
      : ofTable(event, reading, table);
    if (!harm) return [];
    return { site, owner, effect: harm[0], reason: `${capitalize(site.title)} ${harm[1]}`, name: event.name };
  });
}

function isAboutColumn(event: SiteEvent): event is ColumnEvent {
  return event.kind !== 'gone' && event.kind !== 'unknown';
}

/** dbt itself refuses a project that refers to a table which is gone. */
function ofTable({ kind }: SiteEvent, { site, uses }: SiteReading, table: Asset): Harm {
  if (site.kind === 'public-model') return ['unconfirmed', 'may be read by other dbt projects.'];
  const isRead = uses.some(({ how, tables }) => how === 'needed' && tables.includes(table));
  return (
    kind === 'unknown' && isRead && ['unconfirmed', `names columns of ${table.name}, which are not known.`]
  );
}

const byName: Rule = (event, reading, table) => {
  const column = `${table.name}.${event.name}`;
  if (event.kind === 'gained') {
    const isAmbiguous = hasUse(reading, table, event.name, 'bare', 'ambiguous');
    return (
      isAmbiguous && [
        'hard-break',
        `names ${event.name} without its table, and ${column} makes that ambiguous.`,
      ]
    );
  }
  const isNamed = hasUse(reading, table, event.name, 'needed');
  if (event.kind === 'lost' && (isNamed || hasUse(reading, table, event.name, 'outer')))
    return ['hard-break', `names ${column}, which ${event.how}.`];
  if (event.kind !== 'lost' && event.effect === null) return null;
  if (reading.mentions(table, event.name))
    return ['unconfirmed', `mentions ${event.name} in code that was not analysed, and may mean ${column}.`];
  if (event.kind === 'lost' || !isNamed || !event.effect) return null;
  // A fixture's values are cast to their column's type, and text holds them all.
  const isCast =
    reading.site.kind === 'unit-test' &&
    event.kind === 'retyped' &&
    classOf(event.type ?? '', grammarOf(table)) === 'string';
  const feelsIt =
    event.kind === 'retyped'
      ? hasUse(
          reading,
          table,
          event.name,
          'typed',
          ...(KEEPS_VALUES.includes(reading.site.kind) ? (['yielded'] as const) : []),
        ) && !isCast
      : ANSWERS_QUERIES.includes(reading.site.kind);
  return feelsIt && [event.effect, `uses ${column}. ${event.how}`];
};

/** To the table as a whole, a change to a field is one to the type of its struct. */
const isField = ({ name }: ColumnEvent): boolean => name.includes('.');

const keepsOldType: Rule = (event) =>
  event.kind === 'retyped' &&
  event.effect !== null && [
    'unconfirmed',
    `keeps the old type of ${event.name} in the table that exists, so new values are cast to it, or fail.`,
  ];

/** To dbt a rename is a new column, which matters if anything reads it. */
const losesOldValues: Rule = (event, _, table, catalog) => {
  if (event.kind !== 'lost' || event.newName === undefined) return null;
  const names = [event.name, event.newName];
  const isRead =
    table.columns.some((column) => names.includes(column.name) && catalog.edgesOutOf(column).length > 0) ||
    siteReadingsOf(catalog)(table).some((reading) =>
      names.some((name) => hasUse(reading, table, name, 'needed')),
    );
  return (
    isRead && [
      'silent-break',
      `adds ${event.newName} to the table that exists, where it is NULL in the old rows.`,
    ]
  );
};

const RULES: Partial<Record<SiteKind, Rule>> = {
  contract(event, { site }, table) {
    const stated = statedTypeOf(site, event.name);
    if (event.kind === 'lost')
      return stated !== undefined && ['hard-break', `lists ${event.name}, which ${event.how}.`];
    if (event.kind === 'gained')
      return stated === undefined && ['hard-break', `does not list ${event.name}.`];
    if (event.kind !== 'retyped' || !stated || !event.type || isField(event)) return null;
    return (
      !isContractMet(stated, event.type, grammarOf(table)) && [
        'hard-break',
        `states ${stated} for ${event.name}.`,
      ]
    );
  },
  'schema-change-fails': ({ kind, name }) =>
    kind !== 'redefined' && [
      'hard-break',
      `has on_schema_change set to fail, so the change to ${name} stops it ${UNTIL_REFRESH}.`,
    ],
  'schema-change-ignored': (event, ...more) =>
    event.kind === 'lost' && !isField(event)
      ? [
          'hard-break',
          `ignores a change of schema, so it goes on inserting ${event.name}, and fails ${UNTIL_REFRESH}.`,
        ]
      : keepsOldType(event, ...more),
  'kept-table': (...args) => keepsOldType(...args) || losesOldValues(...args),
  'synced-table': losesOldValues,
  'promised-model': (event) =>
    (event.kind === 'lost' || (event.kind === 'retyped' && event.effect !== null)) && [
      'hard-break',
      `promises ${event.name} by its contract. Make the change in a new version of it.`,
    ],
  'public-model': (event) =>
    (event.kind === 'lost' || (event.kind !== 'gained' && event.effect !== null)) && [
      'unconfirmed',
      `offers ${event.name} to other dbt projects.`,
    ],
};

/** Undefined where a contract does not list the column, and null where it gives no type. */
function statedTypeOf({ columns = [], types }: Site, name: string): string | null | undefined {
  const at = columns.findIndex((listed) => isSameName(listed, name));
  if (at !== -1) return types?.[at] ?? null;
  const [struct = '', ...fields] = name.split('.');
  if (fields.length === 0) return undefined;
  const type = types?.[columns.findIndex((listed) => isSameName(listed, struct))] ?? '';
  return lineOfName(type, fields.at(-1) ?? '') === undefined ? undefined : null;
}
