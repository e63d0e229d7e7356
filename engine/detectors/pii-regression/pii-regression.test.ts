import { expect } from 'vitest';
import { testDetector } from '@/test/detector-tester';
import { aspects, chart, field, job, table, tags, terms, urn } from '@/test/records';
import { view } from '@/test/sql';
import { piiRegression } from './pii-regression';

const copyOf = (source, name, column, declared = column) =>
  table(name, declared, { from: { [column]: `${source}/${column}` } });

testDetector(piiRegression, {
  quiet: {
    'labelled copies': [table('a', 'email #PII'), copyOf('a', 'b', 'email', 'email #PII_Data')],
    'names whose head noun is not personal': [
      table(
        'customers',
        'email_verified, Opened Email, product_name, page_views:number, emailCount, num_emails, segment_name',
      ),
    ],
    'a count that keeps the name': [
      table('a', 'email #PII'),
      table('b', 'email:unknown', { from: { email: 'a/email as SQL: COUNT(email)' } }),
    ],
    'a postcode and a gender with no person in the table': [
      table('sales_by_area', 'postcode, gender, total:number'),
    ],
    "a warehouse's address and phone": [table('warehouses', 'manager_id, name, address, phone, zip')],
    'clinical codes with no patient': [table('code_lookup', 'icd10_code, description')],
    'a term named PII whose URN is a UUID': [
      aspects('urn:li:glossaryTerm:1598cf93', { glossaryTermInfo: { name: 'PII' } }),
      table('a', 'email @1598cf93'),
    ],
    'a term that sits under a PII group': [
      aspects('urn:li:glossaryNode:n', { glossaryNodeInfo: { name: 'Personal Data' } }),
      aspects('urn:li:glossaryTerm:t', {
        glossaryTermInfo: { name: 'Contact', parentNode: 'urn:li:glossaryNode:n' },
      }),
      table('a', 'email @t'),
    ],
    'labels made in the UI or on the schemaField entity': [
      table('a', 'email, phone', {
        editableSchemaMetadata: {
          editableSchemaFieldInfo: [{ fieldPath: 'email', globalTags: tags(['PII']) }],
        },
      }),
      aspects(field('a/phone'), { glossaryTerms: terms(['PII']) }),
    ],
    'a label on the dbt alias alone': [
      table('dbt:db.a', 'email #PII', { sibling: 'db.a' }),
      table('db.a', 'EMAIL'),
    ],
    "a person's decision, and the copies below it": [
      table('a', 'email #PII'),
      copyOf('a', 'b', 'email', 'email #Non-PII'),
      copyOf('b', 'c', 'email'),
    ],
    "a table's own label": [table('a', 'code', { labels: ['PII'] }), copyOf('a', 'b', 'code')],
    'a value computed from a labelled column': [
      table('a', 'email #PII'),
      table('b', 'provider', { from: { provider: "a/email as SQL: split_part(email, '@', 2)" } }),
    ],
    'an unexplained edge that changes the name': [
      table('a', 'email #PII'),
      table('b', 'provider', { from: { provider: 'a/email' } }),
    ],
    'the lookup table behind a labelled country': [
      table('countries', 'country'),
      table('customers', 'country #PII', { from: { country: 'countries/country' } }),
    ],
    "a warehouse's phone, copied into another table": [
      table('warehouses', 'phone'),
      copyOf('warehouses', 'shipments', 'phone'),
    ],
    'the code list behind a labelled column of a patient table': [
      table('terminology', 'code'),
      table('visits', 'patient_id'),
      table('claims', 'patient_id, code #PHI', {
        from: { patient_id: 'visits/patient_id', code: 'terminology/code' },
      }),
    ],
    'a lone label with no copies': [table('products', 'product_id #PII')],
    'a description that denies it': [table('a', 'code', { description: 'This table does not contain PII.' })],
    'a description that affirms it beside a labelled column': [
      table('a', 'code #PII', { description: 'Contains PII.' }),
    ],
    'a soft-deleted table': [table('a', 'email', { removed: true })],
  },

  fires: {
    'what is looked up by a diagnosis, as part of its finding, but not the upkeep of the list': {
      records: [
        table('db.s.visits', 'patient_id, diagnosis_code, ward_id'),
        table('db.s.ref_groups', 'code, label, part, valid_from:date, release_version'),
        table('db.s.ref_parts', 'part, heading'),
        table('db.s.wards', 'ward_id, colour'),
        view(
          'db.s.report',
          null,
          `select patient_id, label, heading, label = 'x' as has_x, valid_from, release_version, colour
           from db.s.visits v join db.s.ref_groups g on v.diagnosis_code = g.code
           join db.s.ref_parts p on p.part = g.part join db.s.wards w on w.ward_id = v.ward_id`,
        ),
      ],
      findings: [
        {
          asset: 'db.s.visits',
          columns: ['diagnosis_code'],
          affected: [
            'db.s.visits/diagnosis_code',
            'db.s.report/label',
            'db.s.report/heading',
            'db.s.report/has_x',
          ],
          proof: expect.arrayContaining(['db.s.visits/diagnosis_code > db.s.report', 'db.s.report/heading']),
        },
      ],
    },
    'a label that is lost downstream, once for the root': {
      records: [
        table('raw', 'email #PII, phone #PII, total:number'),
        table('staged', 'contact, phone #PII', {
          from: { contact: 'raw/email as COPY: email', phone: 'raw/phone' },
        }),
        table('mart', 'contact, phone', { from: { contact: 'staged/contact', phone: 'staged/phone' } }),
      ],
      findings: [
        {
          severity: 'high',
          asset: 'raw',
          columns: ['email', 'phone'],
          affected: ['staged/contact', 'mart/contact', 'mart/phone'],
          proof: ['raw/email > staged/contact > mart/contact', 'raw/phone > staged/phone > mart/phone'],
          summary:
            'email and phone in Snowflake raw hold personal data. The label is missing from 3 copies in Snowflake staged and Snowflake mart.',
        },
      ],
    },
    'the original of a labelled copy, and its other copies': {
      records: [
        table('raw', 'c7'),
        table('left', 'email #PII', { from: { email: 'raw/c7 as IDENTITY' } }),
        copyOf('raw', 'right', 'c7'),
      ],
      findings: [
        {
          asset: 'raw',
          affected: ['raw/c7', 'right/c7'],
          proof: ['raw/c7 > left/email', 'raw/c7 > right/c7'],
        },
      ],
    },
    'names in snake, camel and upper case': {
      records: [table('t', 'billing_email, lastName, DATE_OF_BIRTH:date, id:number')],
      findings: [
        {
          columns: ['billing_email', 'lastName', 'DATE_OF_BIRTH'],
          proof: ['t/billing_email', 't/lastName', 't/DATE_OF_BIRTH'],
        },
      ],
    },
    'a postcode beside a person, but not its copy in a table of totals': {
      records: [table('visits', 'customer_id, postcode'), copyOf('visits', 'totals', 'postcode')],
      findings: [{ severity: 'medium', affected: ['visits/postcode'] }],
    },
    "clinical codes beside a patient's key, critical once a chart reads them": {
      records: [table('claims', 'patient_id, icd10_code'), chart('Diagnoses', ['claims/icd10_code'])],
      findings: [{ severity: 'critical', columns: ['icd10_code'] }],
    },
    'a copy that a job makes': {
      records: [
        table('a', 'email #PII'),
        table('b', 'email'),
        job('nightly', 'load', { inputs: ['a'], outputs: ['b'], from: { email: 'a/email' } }),
      ],
      findings: [{ proof: ['a/email > b/email'] }],
    },
    'a doubtful label, as one low finding that does not spread': {
      records: [
        table('products', 'product_id #PII'),
        copyOf('products', 'b', 'product_id'),
        copyOf('b', 'c', 'product_id'),
      ],
      findings: [
        {
          severity: 'low',
          asset: 'products',
          summary: expect.stringMatching(/^Labels disagree/),
          affected: ['b/product_id', 'c/product_id'],
        },
      ],
    },
    "a product's key that is labelled in a table of people, as doubtful": {
      records: [
        table('products', 'product_id'),
        copyOf('products', 'customers', 'product_id', 'product_id #PII'),
      ],
      findings: [{ severity: 'low' }],
    },
    'a code where it joins a patient, not in the list that it comes from': {
      records: [
        table('terminology', 'icd10_code'),
        table('visits', 'patient_id'),
        table('claims', 'patient_id, icd10_code', {
          from: { patient_id: 'visits/patient_id', icd10_code: 'terminology/icd10_code' },
        }),
      ],
      findings: [{ asset: 'claims', affected: ['claims/icd10_code'] }],
    },
    'a birth date, not the calendar that it comes from': {
      records: [
        table('dim_date', 'day:date'),
        table('customers', 'birth_date:date', { from: { birth_date: 'dim_date/day as IDENTITY' } }),
      ],
      findings: [{ asset: 'customers' }],
    },
    'a copy that is only reformatted': {
      records: [
        table('a', 'email #PII'),
        table('b', 'login', { from: { login: 'a/email as SQL: LOWER(TRIM(email))' } }),
      ],
      findings: [{ affected: ['b/login'] }],
    },
    'a name that is put together, with its sources and as no root of its own': {
      records: [
        table('a', 'first_name, last_name'),
        table('b', 'full_name', {
          from: { full_name: 'a/first_name as SQL: CONCAT(first_name, last_name)' },
        }),
      ],
      findings: [{ asset: 'a', affected: ['a/first_name', 'b/full_name', 'a/last_name'] }],
    },
    'a special category, above a name': {
      records: [table('a', 'first_name'), table('b', 'employee_id, religion')],
      findings: [
        {
          asset: 'b',
          severity: 'high',
          summary: expect.stringContaining('religion or belief, under Article 9'),
        },
        { asset: 'a', severity: 'high' },
      ],
    },
    'an opaque name that two labels agree on': {
      records: [table('a', 'ref #PII'), copyOf('a', 'b', 'ref', 'ref #PII'), copyOf('b', 'c', 'ref')],
      findings: [{ severity: 'medium', affected: ['c/ref'] }],
    },
    'a name, but not the key that a connector gives as its source': {
      records: [
        table('t', 'Customer ID, Customer Name', { from: { 'Customer Name': 't/Customer ID as IDENTITY' } }),
      ],
      findings: [{ affected: ['t/Customer Name'] }],
    },
    "a table's description": {
      records: [table('a', 'code', { description: 'Daily extract. It contains PII, so do not share it.' })],
      findings: [
        {
          severity: 'medium',
          columns: [],
          affected: ['a'],
          evidence: ['a: Its description says: “It contains PII, so do not share it.”'],
        },
      ],
    },
    "a column's description": {
      records: [table('a', ['code "The applicant reference (PII)"'])],
      findings: [{ columns: ['code'] }],
    },
    'a cycle of copies, once': {
      records: [
        copyOf('b', 'a', 'email'),
        copyOf('a', 'b', 'email', 'email #PII'),
        copyOf('b', 'c', 'email'),
      ],
      findings: [{ asset: 'a', affected: ['a/email', 'c/email'], proof: ['a/email > b/email > c/email'] }],
    },
    'the end of a chain of 1,000 copies': {
      records: [
        table('t0', 'email #PII'),
        ...Array.from({ length: 1000 }, (_, at) =>
          copyOf(`t${at}`, `t${at + 1}`, 'email', at < 999 ? 'email #PII' : 'email'),
        ),
      ],
      findings: [
        {
          asset: 't0',
          affected: ['t1000/email'],
          proof: [expect.stringMatching(/^(t\d+\/email > ){1000}t1000\/email$/)],
        },
      ],
    },
    "the policy's own names and labels": {
      policy: { pii: { columnNames: ['badge number'], labels: ['restricted'] } },
      records: [table('a', 'badge_number:number, email #Restricted')],
      findings: [{ columns: ['badge_number'] }],
    },
  },

  notChecked: {
    'a renamed column with no expression': {
      records: [table('a', 'email #PII'), table('b', 'provider', { from: { provider: 'a/email' } })],
      reasons: ['1 unlabelled column comes from a labelled one'],
    },
    'a dataset with no schema': {
      records: [table('a')],
      reasons: ['no schema, so no column could be checked'],
    },
    'a copy with only table-level lineage': {
      records: [table('a', 'email #PII'), table('b', 'contact', { reads: ['a'] })],
      reasons: ['an upstream but no column lineage'],
    },
    'columns that only lineage names': {
      records: [
        table('a', 'id'),
        aspects(urn('b'), {
          upstreamLineage: {
            fineGrainedLineages: [{ upstreams: [field('a/id')], downstreams: [field('b/id')] }],
          },
        }),
      ],
      reasons: ['only the columns that lineage names'],
    },
  },
});
