import type { Site, SiteKind } from '@/engine/catalog/dbt/site';
import { lineOfName } from '@/engine/catalog/dbt/sites/words';
import { isSameName } from '@/engine/change/current-columns';
import { grammarOf } from '../diff-schema';
import { isContractMet } from './contract-type';
import type { ColumnEvent, Rule } from './site-event';

const UNTIL_REFRESH = 'until a full refresh';

/** To the table as a whole, a change to a field is one to the type of its struct. */
const isField = ({ name }: ColumnEvent): boolean => name.includes('.');

const keepsOldType: Rule = (event) =>
  event.kind === 'retyped' &&
  !event.keepsValues &&
  event.effect !== null && [
    'unconfirmed',
    `keeps the old type of ${event.name} in the table that exists, so new values are cast to it, or fail.`,
  ];

/** To dbt a rename is a drop and a new column. */
const losesOldValues: Rule = (event) =>
  event.kind === 'lost' &&
  event.newName !== undefined && [
    'silent-break',
    `adds ${event.newName} to the table that exists, where it is NULL in the old rows.`,
  ];

/** The rules for the sites that bind every column of their table. */
export const TABLE_RULES: Partial<Record<SiteKind, Rule>> = {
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
