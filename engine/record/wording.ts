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
  /** For a list: whether lineage could have found all its members. */
  isComplete?(owner: Owner): boolean;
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

const isInCatalog = ({ tables }: ActivityRecord): boolean => tables.length > 0;

/** What Article 30(1) asks of each activity. Every format, and the list of changes, is made from these. */
export const ACTIVITY_FIELDS: Field<ActivityRecord>[] = [
  { title: 'Purpose', valuesOf: ({ purpose }) => [purpose] },
  { title: 'Legal basis', valuesOf: ({ legalBasis }) => [LEGAL_BASES[legalBasis]] },
  { title: 'People', isComplete: ({ people }) => people.length > 0, valuesOf: ({ people }) => people },
  {
    title: 'Data',
    isComplete: isInCatalog,
    valuesOf: ({ data }) => unique(data.filter((one) => !one.isSpecial).map(({ label }) => label)),
  },
  {
    title: 'Special categories',
    isOptional: true,
    isComplete: isInCatalog,
    valuesOf: ({ data }) => unique(data.filter((one) => one.isSpecial).map(({ label }) => label)),
  },
  {
    title: 'Special condition',
    isOptional: true,
    valuesOf: ({ specialCondition }) => text(specialCondition),
  },
  { title: 'Systems', isComplete: isInCatalog, valuesOf: ({ systems }) => systems },
  {
    title: 'Recipients',
    isComplete: isInCatalog,
    valuesOf: ({ recipients }) =>
      recipients.map(({ name, systems }) => (systems.length > 0 ? `${name} (${systems.join(', ')})` : name)),
  },
  {
    title: 'Transfers',
    isComplete: ({ isLocated }) => isLocated,
    valuesOf: ({ transfers }) => transfers.map(describeTransfer),
  },
  { title: 'Safeguards', isOptional: true, valuesOf: ({ safeguards }) => text(safeguards) },
  { title: 'Retention', valuesOf: ({ retention }) => [retention] },
];

export function describeField<Owner>({ isComplete, valuesOf }: Field<Owner>, owner: Owner): string {
  const whenEmpty = !isComplete ? 'Not stated' : isComplete(owner) ? 'None found' : 'Cannot be told';
  return valuesOf(owner).join('; ') || whenEmpty;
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
