import * as z from 'zod';
import { unique } from '@/engine/base/collections';
import { capitalize, eitherOf, listOf } from '@/engine/base/prose';
import { SEVERITIES } from '@/engine/base/severity';
import { CATEGORIES, CATEGORY_KEYS, type Category, isEvent, isSpecial } from './categories';
import { describePlaces, placeSelectorSchema } from './places';

export const EXCUSES = ['aggregated', 'hashed', 'coarse'] as const;
export type Excuse = (typeof EXCUSES)[number];

const places = z.array(placeSelectorSchema).min(1, 'Give at least one place.').optional();

/** A team's own statement of where some data may go. */
export const ruleSchema = z
  .strictObject({
    /** Its findings' ids are made from this. */
    name: z.string('Give it a name.').trim().min(1, 'Give it a name.').max(200),
    /** Categories with their children, groups of them, tags or terms. */
    data: z.array(z.string().trim().min(1).max(500)).min(1, 'Say which data it is about.'),
    from: places,
    never: places,
    only: places,
    unless: z.array(z.enum(EXCUSES)).default([]),
    severity: z.enum(SEVERITIES).default('high'),
  })
  .refine(({ never, only }) => never ?? only, 'Say where the data must never go, or may only go.');

export type Rule = z.output<typeof ruleSchema>;

export const rulesPolicy = z
  .array(ruleSchema)
  .refine(
    (rules) => unique(rules.map(({ name }) => name.toLowerCase())).length === rules.length,
    'Two rules have the same name.',
  )
  .default([]);

/** Names for sets of categories that share no parent, and for parents that are no category of ours. */
const GROUPS = new Map<string, { noun: string; has?(category: Category): boolean }>([
  ['special', { noun: 'data of a special category', has: isSpecial }],
  ['identifiers', { noun: 'a direct identifier', has: (one) => CATEGORIES[one].role === 'identifier' }],
  ['user.contact', { noun: 'a contact detail' }],
  ['user.contact.address', { noun: 'an address' }],
  ['user.device', { noun: 'data about a device' }],
  ['user.name.first', { noun: 'a first name' }],
  ['user.name.last', { noun: 'a last name' }],
]);

export const DATA_KEYS = unique([...GROUPS.keys(), ...CATEGORY_KEYS.filter((key) => !isEvent(key))]);

/** The categories that an entry of `data` stands for. With none, it can only be a tag or a term. */
export function categoriesOf(entry: string): Category[] {
  const key = entry.toLowerCase();
  const isChild = (category: Category): boolean => category.startsWith(`${key}.`) && !isEvent(category);
  return CATEGORY_KEYS.filter(GROUPS.get(key)?.has ?? ((category) => category === key || isChild(category)));
}

export function describeData(entry: string): string {
  const key = entry.toLowerCase();
  const own = CATEGORY_KEYS.find((category) => category === key);
  const other = categoriesOf(entry).length > 0 ? `data of the category ${key}` : `data labelled ${entry}`;
  return GROUPS.get(key)?.noun ?? (own ? CATEGORIES[own].noun : other);
}

/** "Health data must never reach Tableau, unless it is aggregated." */
export function describeRule({ data, from, never, only, unless }: Rule): string {
  const limits = [
    ...(never ? [`must never reach ${describePlaces(never)}`] : []),
    ...(only ? [`must stay in ${describePlaces(only)}`] : []),
  ];
  return [
    capitalize(eitherOf(unique(data.map(describeData)))),
    from ? ` from ${describePlaces(from)}` : '',
    ` ${listOf(limits)}`,
    unless.length > 0 ? `, unless it is ${eitherOf(unless)}.` : '.',
  ].join('');
}
