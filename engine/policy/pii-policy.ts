import * as z from 'zod';
import { CATEGORY_KEYS, FORMS } from './categories';
import { phrases } from './fields';

/** A person's word on what one column holds. It follows the column's lineage. */
export const correctionSchema = z.strictObject({
  asset: z.string().trim().min(1).max(4_000),
  column: z.string().min(1).max(1_000),
  category: z.enum([...CATEGORY_KEYS, 'none']),
  form: z.enum(FORMS).default('plain'),
});

export const piiPolicy = z
  .strictObject({
    columnNames: phrases([]).meta({
      title: 'More personal column names',
      description:
        'Column names that mean personal data, in addition to the built-in ones. "badge number" matches BADGE_NUMBER and staffBadgeNumber.',
    }),
    people: phrases([]).meta({
      title: 'More words for people',
      description: 'What your tables call the people in them, such as resident.',
    }),
    labels: phrases([
      'pii',
      'phi',
      'spi',
      'personal data',
      'personal information',
      'personally identifiable',
      'gdpr',
      'hipaa',
      'ccpa',
    ]).meta({
      title: 'Labels that mean personal',
      description: 'A tag or term with one of these in its name marks personal data.',
    }),
    notPersonalLabels: phrases(['anonymous', 'anonymised', 'anonymized']).meta({
      title: 'Labels that mean not personal',
      description: 'Negated labels, such as Non-PII, count too.',
    }),
    classes: z.array(correctionSchema).default([]),
    labelToAdd: z.string().trim().max(500).default('').meta({
      title: 'Label to propose',
      description:
        'The name or URN of a tag or term. If this is empty, Lineament proposes the personal data label that your columns use most.',
    }),
  })
  .prefault({})
  .meta({ title: 'Personal data' });
