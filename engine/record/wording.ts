import { unique } from '@/engine/base/collections';
import { capitalize, count, formatNumber } from '@/engine/base/prose';
import { LEGAL_BASES } from '@/engine/policy/activities';
import { CATEGORIES, type Category } from '@/engine/policy/categories';
import type { ActivityRecord, ProcessingRecord, Transfer } from './record-schema';

/** "Email address". */
export function labelOfCategory(category: Category): string {
  if (category === 'user.unique_id') return "Person's ID";
  return category === 'user'
    ? 'Other personal data'
    : capitalize(CATEGORIES[category].noun.replace(/^an? (person's )?/, ''));
}

export function describeTransfer({ from, to, leavesEea }: Transfer): string {
  return `From ${from} to ${to}${leavesEea ? ', out of the EEA' : ''}`;
}

/** One line of the record. A list has one value for each member, and a text one or none. */
export interface Field<Owner> {
  title: string;
  isList?: boolean;
  /** Few activities need it. */
  isOptional?: boolean;
  valuesOf(owner: Owner): string[];
}

const text = (value: string): string[] => (value === '' ? [] : [value]);

export const RECORD_FIELDS: Field<ProcessingRecord>[] = [
  { title: 'Controller', valuesOf: ({ controller }) => text(controller) },
  { title: 'Data protection officer', valuesOf: ({ dataProtectionOfficer }) => text(dataProtectionOfficer) },
  { title: 'Security measures', valuesOf: ({ security }) => text(security) },
];

/** What Article 30(1) asks of each activity. Every format, and the list of changes, is made from these. */
export const ACTIVITY_FIELDS: Field<ActivityRecord>[] = [
  { title: 'Purpose', valuesOf: ({ purpose }) => [purpose] },
  { title: 'Legal basis', valuesOf: ({ legalBasis }) => [LEGAL_BASES[legalBasis]] },
  { title: 'People', isList: true, valuesOf: ({ people }) => people },
  {
    title: 'Data',
    isList: true,
    valuesOf: ({ data }) => unique(data.filter((one) => !one.isSpecial).map(({ label }) => label)),
  },
  {
    title: 'Special categories',
    isOptional: true,
    isList: true,
    valuesOf: ({ data }) => unique(data.filter((one) => one.isSpecial).map(({ label }) => label)),
  },
  {
    title: 'Special condition',
    isOptional: true,
    valuesOf: ({ specialCondition }) => text(specialCondition),
  },
  { title: 'Systems', isList: true, valuesOf: ({ systems }) => systems },
  {
    title: 'Recipients',
    isList: true,
    valuesOf: ({ recipients }) =>
      recipients.map(({ name, systems }) => (systems.length > 0 ? `${name} (${systems.join(', ')})` : name)),
  },
  { title: 'Transfers', isList: true, valuesOf: ({ transfers }) => transfers.map(describeTransfer) },
  { title: 'Safeguards', isOptional: true, valuesOf: ({ safeguards }) => text(safeguards) },
  { title: 'Retention', valuesOf: ({ retention }) => [retention] },
];

/** An empty list is what lineage found, which is less than a promise that there is nothing. */
export function describeField<Owner>({ isList, valuesOf }: Field<Owner>, owner: Owner): string {
  return valuesOf(owner).join('; ') || (isList ? 'None found' : 'Not stated');
}

export function recordHeadline({ activities, tables }: ProcessingRecord): string {
  const holding = `${count(tables.length, 'table')} that ${tables.length === 1 ? 'holds' : 'hold'} personal data`;
  if (activities.length === 0)
    return tables.length === 0
      ? 'No activity is declared, and no personal data was found.'
      : `No activity is declared for the ${holding}.`;
  const covered = unique(activities.flatMap((activity) => activity.tables)).length;
  const share = covered === tables.length ? 'the' : `${formatNumber(covered)} of the`;
  return `${count(activities.length, 'activity covers', 'activities cover')} ${share} ${holding}.`;
}

/** Returns a function that names one of a record's tables: "Snowflake shop.public.customers". */
export function createTableNamer({ tables }: ProcessingRecord): (urn: string) => string {
  const names = new Map(tables.map(({ asset, system, name }) => [asset, `${system} ${name}`]));
  return (urn) => names.get(urn) ?? urn;
}
