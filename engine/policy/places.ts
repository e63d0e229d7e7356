import * as z from 'zod';
import { capitalize, eitherOf, listOf } from '@/engine/base/prose';
import { platformName } from '@/engine/catalog/platforms';
import { assetSummarySchema } from '@/engine/catalog/summary-schemas';
import { phrases } from './fields';
import { parseRetention } from './retention';

const text = z.string().trim().min(1).max(500);

const selectorShape = {
  /** A qualified name or its end, in which `*` stands for any text. Or a URN. */
  name: text.optional(),
  platform: text.optional(),
  domain: text.optional(),
  /** A tag or a glossary term. */
  tag: text.optional(),
  owner: text.optional(),
  region: text.optional(),
  purpose: text.optional(),
  environment: text.optional(),
  kind: assetSummarySchema.shape.kind.exclude(['job']).optional(),
};

export type PlaceKey = keyof typeof selectorShape;
export const PLACE_KEYS = Object.keys(selectorShape) as PlaceKey[];

/** Stands for the assets that match every key. A list of them stands for those that match any. */
export const placeSelectorSchema = z
  .strictObject(selectorShape)
  .refine((selector) => keysOf(selector).length > 0, `Give at least one of ${PLACE_KEYS.join(', ')}.`);

export type PlaceSelector = Partial<Record<Exclude<PlaceKey, 'kind'>, string>> & {
  kind?: z.output<typeof selectorShape.kind>;
};

/** What a person says of places whose own metadata is silent. */
export const declaredPlaceSchema = z
  .strictObject({
    where: z.array(placeSelectorSchema).min(1, 'Give at least one place.'),
    region: text.optional(),
    purpose: text.optional(),
    retention: text
      .refine((value) => parseRetention(value) !== null, 'Give a period, such as 90 days, or indefinite.')
      .optional(),
  })
  .refine(
    ({ region, purpose, retention }) => (region ?? purpose ?? retention) !== undefined,
    'Give a region, a purpose or a retention.',
  )
  .refine(
    ({ where }) => where.every(({ region, purpose }) => (region ?? purpose) === undefined),
    'These places cannot be chosen by region or purpose, since that is what they are given here.',
  );

export type DeclaredPlace = z.output<typeof declaredPlaceSchema>;

export const placesPolicy = z
  .strictObject({
    regionProperties: phrases(['region', 'data region', 'data residency', 'residency']).meta({
      title: 'Properties that hold a region',
      description: 'Names of properties or dbt meta keys with values such as EU, Germany or us-east-1.',
    }),
    purposeProperties: phrases(['purpose', 'purposes', 'data use', 'processing purpose']).meta({
      title: 'Properties that hold a purpose',
      description: 'Names of properties or dbt meta keys with values such as billing or marketing.',
    }),
    retentionProperties: phrases([
      'retention',
      'retention period',
      'retention policy',
      'retention time',
      'data retention',
    ]).meta({
      title: 'Properties that hold a retention',
      description:
        'With values such as 90 days or Indefinite. A name may end in its unit, as retention_days does.',
    }),
    declared: z.array(declaredPlaceSchema).default([]),
  })
  .prefault({})
  .meta({ title: 'Regions, purposes and retention' });

export function keysOf(selector: PlaceSelector): PlaceKey[] {
  return PLACE_KEYS.filter((key) => selector[key] !== undefined);
}

const WORDINGS: Record<PlaceKey, (value: string) => string> = {
  name: (value) => value,
  platform: platformName,
  domain: (value) => `the ${capitalize(value)} domain`,
  tag: (value) => `assets labelled ${value}`,
  owner: (value) => `assets owned by ${value}`,
  region: (value) => (/^(eu|eea|us|uk)$/i.test(value) ? `the ${value.toUpperCase()}` : `the region ${value}`),
  purpose: (value) => `assets used for ${value}`,
  environment: (value) => `the ${value.toUpperCase()} environment`,
  kind: (value) => (value === 'model' ? 'ML models' : `${value}s`),
};

/** "*.marketing.* within Snowflake". */
export function describePlace(selector: PlaceSelector): string {
  return keysOf(selector)
    .map((key) => WORDINGS[key](selector[key] ?? ''))
    .join(' within ');
}

export function describePlaces(selectors: readonly PlaceSelector[]): string {
  return eitherOf(selectors.map(describePlace));
}

/** "Tableau: region US, retention 90 days". */
export function describeDeclaredPlace({ where, ...stated }: DeclaredPlace): string {
  const facts = Object.entries(stated).flatMap(([key, value]) => (value ? `${key} ${value}` : []));
  return `${listOf(where.map(describePlace), Number.POSITIVE_INFINITY)}: ${facts.join(', ')}`;
}
