import { expect } from 'vitest';
import { testDetector } from '@/test/detector-tester';
import { chart, dashboard, table } from '@/test/records';
import { view } from '@/test/sql';
import { privacyConvergence } from './privacy-convergence';

const tickets = table('tickets', 'member_id, zip, opened_at:date');
const members = table('members', 'member_id, email, dob:date, store_id');
const survey = table('survey', 'member_id, gender');
const orders = table('orders', 'order_id, member_id, amount:number');
const sources = [tickets, members, survey, orders];

/** A table made of `source/column` references, with no expressions. */
const copying = (name, references, options) => {
  const from = Object.fromEntries(references.split(', ').map((one) => [one.split('/')[1], one]));
  return table(name, Object.keys(from), { from, ...options });
};
const extract = copying('extract', 'tickets/zip, members/dob');
const selecting = (columns, rest = '') =>
  view('extract', null, `select ${columns} from tickets join members using (member_id) ${rest}`);
const excepting = (asset, column) => ({
  exceptions: [{ detector: 'privacy-convergence', action: 'suppress', asset, column, reason: 'Made up' }],
});

testDetector(privacyConvergence, {
  quiet: {
    'a count of keys, with no expression to say so': [
      ...sources,
      table('segments', 'zip, gender, order_count:number', {
        from: { zip: 'tickets/zip', gender: 'survey/gender', order_count: 'orders/order_id' },
      }),
    ],
    'tables that are keyed by a product': [
      table('attributes', 'product_id, gender'),
      table('inventory', 'product_id, city'),
      copying('extract', 'attributes/product_id, attributes/gender, inventory/city'),
    ],
    'a list of nations': [
      table('nation', 'nation_id, country'),
      survey,
      copying('extract', 'nation/country, survey/gender'),
    ],
    'several families from one source': [
      table('customers', 'customer_id, zip, dob, gender'),
      copying('extract', 'customers/zip, customers/dob, customers/gender'),
    ],
    'one root that arrives by two chains of copies': [
      table('customers', 'customer_id, zip, dob'),
      copying('places', 'customers/customer_id, customers/zip'),
      copying('births', 'customers/customer_id, customers/dob'),
      copying('extract', 'places/zip, births/dob'),
    ],
    'two chains whose common root only table lineage shows': [
      table('customers', 'customer_id, zip, dob'),
      table('places', 'customer_id, zip', { reads: ['customers'] }),
      table('births', 'customer_id, dob', { reads: ['customers'] }),
      copying('extract', 'places/zip, births/dob'),
    ],
    'a union of two tables that each have both': [
      table('eu_customers', 'zip, dob'),
      table('us_customers', 'zip, dob'),
      view('everyone', null, 'select * from eu_customers union all select * from us_customers'),
    ],
    'one family from two roots': [
      tickets,
      table('addresses', 'member_id, city'),
      copying('extract', 'tickets/zip, addresses/city'),
    ],
    'a constant': [...sources, selecting("dob, '02139' as zip")],
    'a lookup table': [
      members,
      table('countries', 'country'),
      copying('extract', 'members/dob, countries/country'),
    ],
    "a store's city beside a person": [
      members,
      table('stores', 'store_id, city'),
      copying('extract', 'members/dob, stores/city'),
    ],
    'a table that is not about people': [
      table('warehouses', 'warehouse_id, city'),
      table('products', 'product_id, price:number, amount:number, release_date:date'),
      copying('stock', 'warehouses/city, products/price, products/amount, products/release_date'),
    ],
    'a timestamp and an amount': [
      ...sources,
      copying('extract', 'tickets/member_id, tickets/opened_at, orders/amount'),
    ],
    "an order item's condition": [
      members,
      table('order_items', 'order_id, condition'),
      copying('extract', 'members/dob, order_items/condition'),
    ],
    'an aggregate': [
      ...sources,
      selecting('zip, year(dob) as birth_year, count(*) as calls', 'group by 1, 2'),
    ],
    'an aggregate that only its names show': [
      ...sources,
      table('extract', 'zip, gender, member_count:number', {
        from: { zip: 'tickets/zip', gender: 'survey/gender' },
      }),
    ],
    'a union of aggregates': [
      ...sources,
      view(
        'totals',
        null,
        `select zip, null as gender, count(*) as calls from tickets group by zip
        union all select null, gender, count(*) from survey group by gender`,
      ),
    ],
    'a column that only picks rows': [...sources, selecting('dob', "where zip = '02139'")],
    'an excepted column': { records: [...sources, extract], policy: excepting('extract', 'zip') },
    'a copy of an excepted column': { records: [...sources, extract], policy: excepting('tickets', 'zip') },
    'fewer families than the policy asks for': {
      records: [...sources, extract],
      policy: { privacy: { minFamilies: 3 } },
    },
    'a family that the policy leaves out': {
      records: [...sources, extract],
      policy: { privacy: { ignoredFamilies: ['location'] } },
    },
  },

  fires: {
    'a bare name among traits, which makes it no anonymous table': {
      records: [
        tickets,
        table('crm', 'member_id, name, dob'),
        copying('extract', 'crm/member_id, crm/name, crm/dob, tickets/zip'),
      ],
      findings: [{ severity: 'medium', summary: expect.stringContaining('other identifiers (name)') }],
    },
    "a support desk's table with no key for the person": {
      records: [table('support', 'id, zip'), members, copying('extract', 'support/zip, members/dob')],
      findings: [{ severity: 'high' }],
    },
    'sources named after organisations that list only their people': {
      records: [
        table('pharmacy', 'patient_id, zip'),
        table('clinic', 'patient_id, dob'),
        copying('extract', 'pharmacy/zip, clinic/dob'),
      ],
      findings: [{ severity: 'high' }],
    },
    'a diagnosis, which is what a group would give away': {
      records: [
        table('patients', 'patient_id, zip'),
        table('visits', 'patient_id, diagnosis'),
        copying('extract', 'patients/patient_id, patients/zip, visits/diagnosis'),
      ],
      findings: [{ measurable: { columns: ['zip'], person: 'patient_id', sensitive: 'diagnosis' } }],
    },
    'three families from three roots': {
      records: [...sources, selecting('zip as area, dob, gender', 'join survey using (member_id)')],
      findings: [
        {
          severity: 'high',
          title: 'Location, birth date and demographics meet in extract',
          summary:
            'Snowflake extract brings together area from Snowflake tickets, dob from Snowflake members and gender from Snowflake survey. It looks anonymous, yet together these may single a person out.',
          asset: 'extract',
          measurable: { columns: ['area', 'dob', 'gender'], person: null },
          proof: [
            'tickets/zip > extract/area',
            'members/dob > extract/dob',
            'survey/gender > extract/gender',
          ],
        },
      ],
    },
    'the first meeting, with later copies and dashboards as affected': {
      records: [
        ...sources,
        extract,
        copying('shared', 'extract/zip, extract/dob, orders/amount'),
        copying('half', 'extract/zip'),
        chart('Both', ['shared/zip', 'shared/dob']),
        chart('Map', ['shared/zip']),
        dashboard('Study', ['Both', 'Map']),
      ],
      findings: [
        {
          asset: 'extract',
          affected: ['extract/zip', 'extract/dob', 'shared/zip', 'shared/dob', 'Both', 'Study'],
          evidence: [
            expect.stringContaining('It starts in Snowflake tickets, by lineage that gives no expression.'),
            expect.stringContaining('Birth date, by'),
          ],
        },
      ],
    },
    'a third family that joins later': {
      records: [...sources, extract, copying('wider', 'extract/zip, extract/dob, survey/gender')],
      findings: [{ asset: 'extract' }, { asset: 'wider', columns: ['zip', 'dob', 'gender'] }],
    },
    'an anonymous table above one that holds names': {
      records: [...sources, copying('crm', 'members/email, tickets/zip, members/dob'), extract],
      findings: [
        { asset: 'extract', severity: 'high' },
        { asset: 'crm', severity: 'medium', summary: expect.stringContaining('already holds names') },
      ],
    },
    'coarser forms, which weigh less': {
      records: [...sources, selecting('member_id, left(zip, 3) as area, year(dob) as cohort')],
      findings: [{ severity: 'medium', measurable: { columns: ['area', 'cohort'], person: 'member_id' } }],
    },
    'a meeting only through an amount': {
      records: [...sources, copying('extract', 'members/dob, orders/amount')],
      findings: [
        {
          severity: 'low',
          title: 'Birth date meets amounts in extract',
          measurable: { columns: ['dob', 'amount'] },
        },
      ],
    },
    'health, which an outsider does not know': {
      records: [
        table('patients', 'patient_id, zip, gender'),
        table('visits', 'patient_id, condition'),
        copying('study', 'patients/zip, patients/gender, visits/condition'),
      ],
      findings: [{ columns: ['zip', 'gender', 'condition'], measurable: { columns: ['zip', 'gender'] } }],
    },
    "a value that is looked up by another source's column": {
      records: [
        ...sources,
        table('zip_codes', 'zip, city'),
        selecting('dob, city', 'join zip_codes using (zip)'),
      ],
      findings: [{ proof: ['members/dob > extract/dob', 'tickets/zip > extract', 'extract/city'] }],
    },
    'sources with no key for the person': {
      records: [
        table('a', 'id, zip_code'),
        table('b', 'id, birth_date'),
        copying('c', 'a/zip_code, b/birth_date'),
      ],
      findings: [{ asset: 'c', severity: 'high' }],
    },
    'a table that is named after its reader': {
      records: [...sources, copying('export_for_vendor', 'tickets/zip, members/dob')],
      findings: [{ asset: 'export_for_vendor' }],
    },
    "each person's totals, which are no aggregate over people": {
      records: [...sources, selecting('zip, dob, count(*) as calls', 'group by member_id, zip, dob')],
      findings: [{ columns: ['zip', 'dob'] }],
    },
    'a table that is only named like an aggregate': {
      records: [...sources, copying('daily_export', 'tickets/zip, survey/gender')],
      findings: [{ asset: 'daily_export' }],
    },
    "a person's mean, with no SQL to show whose it is": {
      records: [
        ...sources,
        table('extract', 'zip, dob, avg_spend', { from: { zip: 'tickets/zip', dob: 'members/dob' } }),
      ],
      findings: [{ asset: 'extract' }],
    },
    'a table that also reads itself': {
      records: [
        ...sources,
        copying('previous', 'extract/zip, extract/dob'),
        table('extract', 'zip, dob', {
          from: { zip: 'tickets/zip + previous/zip', dob: 'members/dob + previous/dob' },
        }),
      ],
      findings: [{ asset: 'extract' }],
    },
  },

  notChecked: {
    'a join with only table lineage': {
      records: [...sources, table('extract', 'zip, dob', { reads: ['tickets', 'members'] })],
      reasons: ['1 dataset joins a table of people to another with no column lineage'],
    },
    'a personal column that no lineage explains': {
      records: [
        ...sources,
        table('extract', 'zip, dob', { reads: ['tickets'], from: { dob: 'members/dob' } }),
      ],
      reasons: ['lineage does not explain some columns'],
    },
    'a new name with no expression': {
      records: [...sources, table('extract', 'a, dob', { from: { a: 'tickets/zip', dob: 'members/dob' } })],
      reasons: ['lineage does not explain some columns'],
    },
  },
});
