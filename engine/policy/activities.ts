import * as z from 'zod';
import { unique } from '@/engine/base/collections';
import { placeSelectorSchema } from './places';

/** Article 6(1) of the GDPR. */
export const LEGAL_BASES = {
  consent: 'Consent, Art. 6(1)(a)',
  contract: 'Contract, Art. 6(1)(b)',
  'legal-obligation': 'Legal obligation, Art. 6(1)(c)',
  'vital-interests': 'Vital interests, Art. 6(1)(d)',
  'public-task': 'Public task, Art. 6(1)(e)',
  'legitimate-interests': 'Legitimate interests, Art. 6(1)(f)',
};

export type LegalBasis = keyof typeof LEGAL_BASES;
export const legalBasisSchema = z.enum(
  Object.keys(LEGAL_BASES) as LegalBasis[],
  `Give a legal basis: ${Object.keys(LEGAL_BASES).join(', ')}.`,
);

const required = (message: string, most: number): z.ZodString =>
  z.string(message).trim().min(1, message).max(most);
const note = z.string().trim().max(2000).default('');
const names = z.array(z.string().trim().min(1).max(200)).default([]);

/** What only a person can say of one use of personal data. Lineage fills in the rest. */
export const activitySchema = z.strictObject({
  name: required('Give it a name.', 200),
  purpose: required('Say what it is for.', 2000),
  legalBasis: legalBasisSchema,
  /** In words, since a limit often runs from an event: "7 years after the account closes". */
  retention: required('Say how long the data is kept.', 500),
  /** With none, it happens outside the catalog. */
  places: z.array(placeSelectorSchema).default([]),
  /** Beyond those that lineage shows. */
  people: names,
  recipients: names,
  /** The condition of Article 9(2) or 10, for special categories. */
  specialCondition: note,
  /** For transfers out of the EEA, such as standard contractual clauses. */
  safeguards: note,
});

export type Activity = z.output<typeof activitySchema>;

export const activitiesPolicy = z
  .array(activitySchema)
  .refine(
    (activities) => unique(activities.map(({ name }) => name.toLowerCase())).length === activities.length,
    'Two activities have the same name.',
  )
  .default([]);

export const recordPolicy = z
  .strictObject({
    controller: note.meta({
      title: 'Controller',
      description: "Your organisation's name and contact details.",
    }),
    dataProtectionOfficer: note.meta({
      title: 'Data protection officer',
      description: 'A name and contact details, if you have one.',
    }),
    security: note.meta({
      title: 'Security measures',
      description: 'A general description of how personal data is protected.',
    }),
  })
  .prefault({})
  .meta({ title: 'Record of processing' });
