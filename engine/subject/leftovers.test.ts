import { describe, expect, test } from 'vitest';
import { built, CUSTOMERS, nameOf, planOf, source } from '@/test/subject';

describe('a table that SQL ties to them is never left out', () => {
  const joining = (name, on) =>
    built('n', `select count(*) n from db.s.customers c join db.s.${name} t on ${on}`);

  test.each([
    "replace(t.ref, 'C-', '') = cast(c.id as text)",
    "cast(t.ref::json ->> 'customer' as int) = c.id",
    't.ref = c.email or t.ref = c.full_name',
    "t.ref like '%' || c.email || '%'",
  ])('%s', (on) => {
    const { order, left } = planOf([CUSTOMERS, source('imports', 'ref, amount'), joining('imports', on)]);
    expect([order, left]).toEqual([['customers'], { imports: 'unlinked' }]);
  });

  test('a household is listed, and a lookup table is not', () => {
    const { left } = planOf([
      source('customers', 'id*, email, household_id>households.id, tier_id>tiers.id, rep_id>employees.id'),
      source('households', 'id*, street_address'),
      source('tiers', 'id*, discount'),
      source('employees', 'id*, salary'),
    ]);
    expect(left).toEqual({ households: 'shared' });
  });

  test('what hangs on a shared row is listed with it', () => {
    const { left } = planOf([
      CUSTOMERS,
      source('transfers', 'id*, sender_id>customers.id, recipient_id>customers.id'),
      source('transfer_notes', 'transfer_id>transfers.id, message_body'),
    ]);
    expect(left).toEqual({ transfers: 'shared', transfer_notes: 'shared' });
  });
});

describe('what no key or join leads to', () => {
  test('is listed if it holds personal data, with what is made from it', () => {
    const { left } = planOf([
      CUSTOMERS,
      source('survey', 'gender, date_of_birth:date, answer'),
      built('answers', 'select answer from db.s.survey'),
      built('totals', 'select gender, count(*) n from db.s.survey group by 1'),
      source('employee_survey', 'gender, date_of_birth:date'),
    ]);
    expect(left).toEqual({ survey: 'unlinked', answers: 'no-key' });
  });

  test('is listed if only its copy shows that it is personal', () => {
    const { left, plan } = planOf([
      CUSTOMERS,
      source('upload', 'value, amount'),
      built('mailing', 'select email from db.s.customers union all select value from db.s.upload'),
    ]);
    expect(Object.keys(left)).toEqual(['mailing', 'upload']);
    expect(plan.unreachable[1].columns).toEqual(['value']);
  });

  test('is otherwise not checked, unless it is plainly about something else', () => {
    const { left, plan } = planOf([
      CUSTOMERS,
      source('upload', 'value, amount'),
      source('products', 'id, price'),
      source('employees', 'id, salary'),
      source('stores', 'id, notes'),
      built('sums', 'select sum(amount) total from db.s.upload'),
    ]);
    expect([left, plan.notChecked.flatMap(({ assets }) => assets.map(nameOf)).sort()]).toEqual([
      {},
      ['stores', 'upload'],
    ]);
  });
});

test.each([
  ["string_agg(message_body, '|')", { digest: 'no-key' }],
  ['max(message_body)', { digest: 'no-key' }],
  ['array_agg(distinct stars)', {}],
  ['avg(length(message_body))', {}],
])('totals that have %s are listed if they quote a row', (value, expected) => {
  const { left } = planOf([
    CUSTOMERS,
    source('reviews', 'customer_id>customers.id, product_id, stars:number, message_body'),
    built('digest', `select product_id, ${value} as v from db.s.reviews group by 1`),
  ]);
  expect(left).toEqual(expected);
});

test("their details in other people's rows are listed, though the table has a statement too", () => {
  const { plan, order } = planOf([
    CUSTOMERS,
    source('loans', 'id*, customer_id>customers.id, guarantor_id>customers.id'),
    built(
      'book',
      `select l.customer_id, c.full_name, g.full_name as backer from db.s.loans l
      join db.s.customers c on c.id = l.customer_id join db.s.customers g on g.id = l.guarantor_id`,
    ),
    built('history', 'select * from db.s.book', 'incremental'),
  ]);
  expect(order).toEqual(expect.arrayContaining(['book', 'history']));
  expect(plan.unreachable.map(({ asset, columns }) => `${nameOf(asset)}.${columns}`)).toEqual([
    'book.backer',
    'history.backer',
    'loans.guarantor_id',
  ]);
});

test("a lookup table is not listed for a column that is named like their records' key", () => {
  const { left } = planOf([
    CUSTOMERS,
    source('conditions', 'condition_id*, customer_id>customers.id'),
    source('condition_hierarchy', 'condition_id, chapter'),
    source('uploads', 'condition_id, amount'),
  ]);
  expect(left).toEqual({ uploads: 'unlinked' });
});
