import { capitalize } from '@/engine/base/prose';
import { CATEGORIES, CATEGORY_KEYS, type Category, type Form, isEvent, isSpecial } from './categories';
import { describeSubject } from './edit-exceptions';
import type { Policy } from './policy';

export type Correction = Policy['pii']['classes'][number];

export const FORM_NAMES: Record<Form, string> = {
  plain: 'As it is',
  coarse: 'Made coarse',
  hashed: 'Hashed',
};

const GROUPS = {
  special: 'Special categories',
  identifier: 'Identifiers',
  key: 'Keys',
  sensitive: 'Sensitive',
  'quasi-identifier': 'Facts that may single a person out',
  content: 'Text and media',
};

/** What a person can say that a column holds. Several categories share a noun, so each shows its key too. */
export const CLASS_CHOICES = Object.entries(GROUPS).map(([group, title]) => ({
  title,
  choices: CATEGORY_KEYS.filter((key) => !isEvent(key) && groupOf(key) === group).map((value) => ({
    value,
    label: `${capitalize(CATEGORIES[value].noun.replace(/^an? /, ''))} (${value})`,
  })),
}));

function groupOf(category: Category): keyof typeof GROUPS {
  return isSpecial(category) ? 'special' : CATEGORIES[category].role;
}

/** A later word on a column replaces an earlier one. */
export function withCorrection(current: readonly Correction[], added: Correction): Correction[] {
  const isSame = ({ asset, column }: Correction): boolean =>
    asset === added.asset && column.toLowerCase() === added.column.toLowerCase();
  return [...current.filter((one) => !isSame(one)), added];
}

/** "Snowflake db.people.notes holds health data". */
export function describeCorrection(correction: Correction): string {
  const { category, form } = correction;
  const held = category === 'none' ? 'no personal data' : CATEGORIES[category].noun;
  const how = category === 'none' || form === 'plain' ? '' : `, ${FORM_NAMES[form].toLowerCase()}`;
  return `${describeSubject(correction)} holds ${held}${how}`;
}
