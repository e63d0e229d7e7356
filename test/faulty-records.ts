// Small catalogs with one kind of fault each, for tests of write-back.
import { aspects, table, tags, urn, user } from './records';

export const OWNED = { owners: ['data-platform'] };
export const CUSTOMERS = urn('dw.crm.customers');
export const MARGINS = urn('dw.finance.margins');

export const people = () => [
  aspects(user('data-platform'), { corpUserInfo: { displayName: 'Data Platform', active: true } }),
  aspects('urn:li:corpGroup:finance', {
    corpGroupInfo: { displayName: 'Finance Team', email: 'finance@example.com' },
  }),
];

/** Three personal columns with no label. One already has a tag and a description that a person gave it. */
export const unlabelled = () => [
  ...people(),
  aspects('urn:li:tag:Finance', { tagProperties: { name: 'Finance' } }),
  table('dw.crm.customers', 'customer_id:number, email, phone, date_of_birth:date', {
    ...OWNED,
    labels: ['Finance'],
    editableSchemaMetadata: {
      editableSchemaFieldInfo: [
        { fieldPath: 'email', description: 'Where invoices go.', globalTags: tags(['Finance']) },
      ],
    },
  }),
];

/** `margins` reads one soft-deleted table for each name. */
export const broken = (names = ['rates']) => [
  ...people(),
  ...names.map((name) => table(`dw.legacy.${name}`, 'rate:number', { removed: true })),
  table('dw.finance.margins', 'margin:number', { ...OWNED, reads: names.map((name) => `dw.legacy.${name}`) }),
];

export const columnLabels = ({ editableSchemaMetadata }) =>
  Object.fromEntries(
    (editableSchemaMetadata?.editableSchemaFieldInfo ?? []).map(
      ({ fieldPath, globalTags, glossaryTerms }) => [
        fieldPath,
        [...(globalTags?.tags ?? []), ...(glossaryTerms?.terms ?? [])].map((one) =>
          (one.tag ?? one.urn).split(':').at(-1),
        ),
      ],
    ),
  );
