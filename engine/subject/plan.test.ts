import { describe, expect, test } from 'vitest';
import { resolveColumn, resolveTable } from '@/engine/change/resolve-column';
import { parsePolicy } from '@/engine/policy/policy';
import { subjectScript } from '@/engine/reports/subject-script';
import { aspects, feature, field, model, short, table, urn } from '@/test/records';
import { catalogWithSql, view } from '@/test/sql';
import { planSubject } from './plan';

/** `column>table.column` is a foreign key, and a `*` marks the primary key. */
function source(name, columns, platform = 'postgres') {
  const full = `${platform}:db.s.${name}`;
  const parts = columns.split(', ').map((text) => text.split('>'));
  const [status, schema, ...rest] = table(
    full,
    parts.map(([column]) => column.replace('*', '')),
  );
  const nameOf = (text) => text.replace(/\*|:.*/g, '');
  Object.assign(schema.aspect.json, {
    primaryKeys: parts.filter(([column]) => column.includes('*')).map(([column]) => nameOf(column)),
    foreignKeys: parts
      .filter(([, to]) => to)
      .map(([column, to]) => ({
        sourceFields: [field(`${full}/${nameOf(column)}`)],
        foreignFields: [field(`${platform}:db.s.${to.replace('.', '/')}`)],
      })),
  });
  return [status, schema, ...rest];
}
const built = (name, sql, materialization = 'table', platform = 'postgres') =>
  view(`${platform}:db.s.${name}`, null, sql, {
    datasetProperties: { customProperties: { materialization } },
  });
const nameOf = (asset) => short(asset).replace(/^(postgres:)?db\.s\./, '');

const CUSTOMERS = source('customers', 'id*:number, email, phone, full_name, zip_code');
const ORDERS = source('orders', 'id*:number, customer_id:number>customers.id, total:number');

function planOf(records, start = 'customers.id', policy = {}) {
  const catalog = catalogWithSql(records);
  const at = start.lastIndexOf('.');
  const column = resolveColumn(resolveTable(catalog, start.slice(0, at)), start.slice(at + 1));
  const plan = planSubject(catalog, parsePolicy(policy, 'The policy'), column);
  const of = (name) => plan.tables.find(({ asset }) => nameOf(asset) === name);
  return {
    ...{ plan, of },
    order: plan.tables.map(({ asset }) => nameOf(asset)),
    left: Object.fromEntries(plan.unreachable.map(({ asset, obstacle }) => [nameOf(asset), obstacle])),
    where: (name) =>
      of(name)
        .select.replace(/\s+/g, ' ')
        .replace(/^.*? WHERE |"db"\."s"\.|"/g, ''),
  };
}

describe("a row that may be somebody else's gets no statement", () => {
  test.each([
    [
      'a product that they added',
      [source('products', 'id, name, created_by>customers.id')],
      { products: 'shared' },
    ],
    [
      'a product that others buy',
      [source('products', 'id, customer_id>customers.id'), source('stock', 'product_id, amount')],
      { products: 'shared' },
    ],
    ['a company', [source('companies', 'id, customer_id>customers.id')], { companies: 'shared' }],
    [
      'a transfer',
      [source('transfers', 'id, sender_id>customers.id, recipient_id>customers.id')],
      { transfers: 'shared' },
    ],
    ['a dependant', [source('children', 'id, first_name, customer_id>customers.id')], { children: 'shared' }],
    [
      'an employee who shops',
      [source('employees', 'id, salary, customer_id>customers.id')],
      { employees: 'shared' },
    ],
    [
      'an employee with their address',
      [
        source('employees', 'id, email'),
        built('n', 'select count(*) n from db.s.employees e join db.s.customers c on c.email = e.email'),
      ],
      { employees: 'shared' },
    ],
    [
      'a patient beside them',
      [source('visits', 'id, customer_id>customers.id, patient_id')],
      { visits: 'shared' },
    ],
    [
      'a key for several kinds of row',
      [
        source('notes', 'target_type, target_id'),
        source('products', 'id, name'),
        built(
          'a',
          "select count(*) n from db.s.notes n join db.s.customers c on c.id = n.target_id and n.target_type = 'c'",
        ),
        built(
          'b',
          "select p.id from db.s.notes n join db.s.products p on p.id = n.target_id and n.target_type = 'p'",
        ),
      ],
      { notes: 'shared' },
    ],
    [
      'a pair of customers',
      [built('pairs', 'select a.id a, b.id b from db.s.customers a cross join db.s.customers b')],
      { pairs: 'shared' },
    ],
    [
      'a part of the key',
      [built('parts', 'select left(email, 3) e, zip_code from db.s.customers')],
      { parts: 'no-key' },
    ],
    [
      'a key that is cut short',
      [built('cut', 'select cast(id as varchar(2)) customer_id from db.s.customers')],
      { cut: 'unlinked' },
    ],
    [
      'the next row',
      [built('nexts', 'select lead(id) over (order by id) customer_id from db.s.customers')],
      { nexts: 'unlinked' },
    ],
    [
      'one of a crowd',
      [built('zips', 'select zip_code, max(id) customer_id from db.s.customers group by 1')],
      { zips: 'unlinked' },
    ],
    [
      'a union with other people',
      [
        source('employees', 'id'),
        built('everybody', 'select id from db.s.customers union all select id from db.s.employees'),
      ],
      { everybody: 'no-key' },
    ],
    [
      "a product's best customer",
      [
        source('products', 'id'),
        built('dim_products', 'select p.id, c.id top_buyer from db.s.products p, db.s.customers c'),
      ],
      { dim_products: 'shared' },
    ],
    [
      'a default that may be their key',
      [built('guests', 'select coalesce(id, 1) customer_id from db.s.customers')],
      { guests: 'unlinked' },
    ],
    [
      "their key beside a neighbour's details",
      [
        built(
          'nearby',
          'select a.id customer_id, b.email from db.s.customers a join db.s.customers b on a.zip_code = b.zip_code',
        ),
        built('copied', 'select * from db.s.nearby'),
      ],
      { nearby: 'shared', copied: 'shared' },
    ],
    ['a namesake', [source('visits', 'customer_id, page')], { visits: 'unlinked' }],
    ['an address that nothing links', [source('signups', 'email')], { signups: 'unlinked' }],
  ])('%s', (_, records, left) => {
    const found = planOf([CUSTOMERS, ...records]);
    expect(found.order).toEqual(['customers']);
    expect(found.left).toEqual(left);
  });

  test('a key is never followed out to what everybody buys', () => {
    const { order, left } = planOf([
      CUSTOMERS,
      source('customer_products', 'customer_id>customers.id, product_id'),
      source('products', 'product_id, name'),
      source('customer_bookings', 'customer_id>customers.id, booking_id'),
      source('bookings', 'booking_id, price'),
      built(
        'n',
        'select count(*) n from db.s.customer_products join db.s.products using (product_id) join db.s.customer_bookings using (customer_id) join db.s.bookings using (booking_id)',
      ),
    ]);
    expect(order).toEqual(['customer_bookings', 'customer_products', 'customers']);
    expect(left).toEqual({ bookings: 'shared' });
  });

  test("an employee's request leaves the orders that they took", () => {
    const { order, left } = planOf(
      [
        CUSTOMERS,
        source('employees', 'id, email, manager_id>employees.id'),
        source('payslips', 'employee_id>employees.id, pay'),
        source('orders', 'id, customer_id>customers.id, employee_id>employees.id'),
        built(
          'sales',
          'select o.id, e.id employee_id from db.s.orders o join db.s.employees e on e.id = o.employee_id',
        ),
      ],
      'employees.id',
    );
    expect(order).toEqual(['payslips', 'employees']);
    expect(left).toEqual({ employees: 'shared', orders: 'shared', sales: 'shared' });
  });

  test("other people's comments on their post stay, and the DELETE warns of them", () => {
    const { where, of, left } = planOf([
      CUSTOMERS,
      source('posts', 'id*, customer_id>customers.id'),
      source('comments', 'post_id>posts.id, customer_id>customers.id'),
      source('replies', 'post_id>posts.id, author_id'),
    ]);
    expect(where('comments')).toBe('customer_id = CAST($1 AS VARCHAR)');
    expect(left).toEqual({ replies: 'shared' });
    expect(of('posts').cautions).toEqual([expect.stringContaining('comments.post_id and replies.post_id')]);
  });

  test.each(['email', 'username', 'author_email', 'author_name'])(
    'a reply that is signed with %s stays',
    (name) => {
      const { order, left } = planOf([
        CUSTOMERS,
        source('posts', 'id*, customer_id>customers.id'),
        source('replies', `post_id>posts.id, ${name}`),
      ]);
      expect([order, left]).toEqual([['posts', 'customers'], { replies: 'shared' }]);
    },
  );

  test("somebody else's order stays theirs, whatever address is on it", () => {
    const records = [CUSTOMERS, source('orders', 'customer_id:number>customers.id, email>customers.email')];
    expect(planOf(records, 'customers.email').where('orders')).toBe(
      'customer_id IN ( SELECT t1.id FROM customers t1 WHERE t1.email = $1) OR (customer_id IS NULL AND email = $1)',
    );
  });

  test('what is in a workspace with members is shared', () => {
    const { left } = planOf([
      CUSTOMERS,
      source('workspaces', 'id*, customer_id>customers.id'),
      source('workspace_members', 'workspace_id>workspaces.id, customer_id>customers.id'),
      source('drawings', 'workspace_id>workspaces.id'),
    ]);
    expect(left).toEqual({ drawings: 'shared' });
  });

  test.each(['customers.full_name', 'customers.zip_code', 'orders.id', 'orders.total'])(
    '%s is no place to start',
    (start) => {
      expect(() => planOf([CUSTOMERS, ORDERS], start)).toThrow('is not known to identify one person');
    },
  );
});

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

describe('a table with column lineage and no SQL', () => {
  const made = (name, columns, from, reads = []) =>
    table(`postgres:db.s.${name}`, columns, {
      from: Object.fromEntries(
        Object.entries(from).map(([to, text]) => [to, text.replace(/\w+\//g, 'postgres:db.s.$&')]),
      ),
      reads: reads.map((one) => `postgres:db.s.${one}`),
    });

  test.each([
    ['gives no column', 'code, label', {}],
    [
      'fills the same columns',
      'code, phone, vat',
      { phone: 'customers/phone + shops/phone', vat: 'shops/vat' },
    ],
    ['has an id of its own', 'id, vat', { vat: 'shops/vat' }],
  ])('may be a union if another upstream table %s', (_, columns, from) => {
    const { order, left, plan } = planOf([
      CUSTOMERS,
      source('shops', columns),
      made('parties', 'id, phone, vat', { id: 'customers/id', ...from }, ['customers', 'shops']),
      built('dim_customers', 'select id from db.s.parties'),
    ]);
    expect(order).toEqual(['customers']);
    expect(Object.keys(left)).toEqual(['dim_customers', 'parties']);
    expect(plan.unreachable[1].reason).toContain('also reads shops');
  });

  test('is reached if the other table only adds columns', () => {
    const { order } = planOf([
      CUSTOMERS,
      source('tiers', 'code, discount'),
      made('priced', 'id, discount', { id: 'customers/id', discount: 'tiers/discount' }),
    ]);
    expect(order).toEqual(['priced', 'customers']);
  });
});

describe('a composite key', () => {
  const invoices = (key, platform = 'postgres') => [
    source('customers', 'id*, email', platform),
    source('invoices', `shop${key}, invoice_id${key}, customer_id>customers.id`, platform),
    source('invoice_lines', 'store>invoices.shop, invoice_id>invoices.invoice_id, amount', platform),
  ];

  test.each([
    ['a primary key', '*'],
    ['a foreign key', ''],
  ])('is matched whole where it is %s', (_, key) => {
    const { where, of } = planOf(invoices(key));
    expect(where('invoice_lines')).toMatch(
      /^\((store, invoice_id\) IN \( SELECT t1.shop, t1.invoice_id|invoice_id, store\) IN \( SELECT t1.invoice_id, t1.shop) FROM/,
    );
    expect(of('invoice_lines').cautions).toEqual([]);
  });

  test('leaves a table unreachable that has only a part, or whose database cannot compare rows', () => {
    const stamps = source('stamps', 'invoice_id>invoices.invoice_id');
    expect(planOf([...invoices('*'), stamps]).left).toEqual({ stamps: 'no-statement' });
    expect(planOf(invoices('*', 'mssql')).left).toEqual({ 'mssql:db.s.invoice_lines': 'no-statement' });
  });

  test('of people gives no statement from a part, and is followed from an address', () => {
    const records = [
      source('customers', 'shop*, id*, email'),
      source('orders', 'shop>customers.shop, customer_id>customers.id'),
    ];
    const { order, left } = planOf(records);
    expect([order, left]).toEqual([[], { customers: 'no-statement', orders: 'no-statement' }]);
    expect(planOf(records, 'customers.email').where('orders')).toMatch(/^\(customer_id, shop\) IN/);
  });

  test('that cannot be matched is not replaced by an address that was typed in', () => {
    const records = [
      source('customers', 'shop*, id*, email'),
      source('orders', 'customer_id>customers.id, email>customers.email'),
    ];
    expect(planOf(records, 'customers.email').left).toEqual({ orders: 'no-statement' });
  });

  test('of versions is one person', () => {
    expect(planOf([source('customers', 'id*, valid_from*, email')]).order).toEqual(['customers']);
  });

  test('that only a join shows is matched as far as it can be, with a warning', () => {
    const { of, where } = planOf([
      CUSTOMERS,
      source('invoices', 'shop, invoice_id, customer_id>customers.id'),
      source('invoice_lines', 'shop, invoice_id'),
      built('stamps', 'select invoice_id from db.s.invoice_lines'),
      built('n', 'select count(*) n from db.s.invoices join db.s.invoice_lines using (shop, invoice_id)'),
    ]);
    expect(where('invoice_lines')).toMatch(/^\(invoice_id, shop\) IN/);
    expect(of('invoice_lines').cautions).toEqual([expect.stringContaining('matches all of that')]);
    expect(of('stamps').cautions).toEqual([expect.stringContaining('matches only a part')]);
  });
});

describe('warnings', () => {
  const PATIENTS = source('patients', 'id*, email, phone');
  const cautionsWith = (column) =>
    planOf([PATIENTS, source('stays', `patient_id>patients.id, ${column}`)], 'patients.id').of('stays')
      .cautions;

  test.each([
    'donor',
    'donor>patients.id',
    'baby_name',
    'baby_date_of_birth',
    'spouse_email',
    'emergency_contact_phone',
  ])('%s describes somebody else', (column) => {
    expect(cautionsWith(column)).toEqual([
      expect.stringContaining(`somebody else too, in ${column.split('>')[0]}.`),
    ]);
  });

  test.each([
    'patient_name',
    'contact_email',
    'doctor_id',
    'child_count',
    'is_donor:boolean',
    'drivers_license_number',
  ])('%s describes nobody else', (column) => {
    expect(cautionsWith(column)).toEqual([]);
  });

  test('rows that are found by a phone number may stay', () => {
    const records = [CUSTOMERS, source('texts', 'phone>customers.phone, body')];
    expect(planOf(records).of('texts').cautions).toEqual([
      expect.stringContaining('stay if somebody else in customers has the same phone'),
    ]);
    expect(planOf(records, 'customers.phone').plan.cautions).toEqual([expect.stringContaining('may share')]);
  });
});

test("a tenant's notes are the patient's whose key they have, and a table of tenants is not", () => {
  const { order, left } = planOf(
    [
      source('patients', 'id*, email'),
      source('tenant_notes', 'clinic_id, patient_id>patients.id'),
      source('tenants', 'id, patient_id>patients.id'),
    ],
    'patients.id',
  );
  expect([order, left]).toEqual([['tenant_notes', 'patients'], { tenants: 'shared' }]);
});

describe('statements', () => {
  test.each([
    'select coalesce(customer_id, -1) customer_id from db.s.orders',
    'select coalesce(customer_id, 0) customer_id from db.s.orders',
    'select a.customer_id, b.id order_id from db.s.orders a join db.s.orders b using (customer_id)',
    'select a.id customer_id, b.email neighbour_email from db.s.customers a join db.s.customers b using (zip_code)',
  ])('their rows are reached in %s', (sql) => {
    expect(planOf([CUSTOMERS, ORDERS, built('made', sql)]).where('made')).toMatch(/^customer_id = /);
  });

  test('rows go before those that they are reached through, with the path to each', () => {
    const { order, where, of } = planOf(
      [
        CUSTOMERS,
        ORDERS,
        source('order_items', 'id*:number, order_id:number>orders.id, product_id>products.id'),
        source('refunds', 'item_id:number>order_items.id'),
        source('products', 'id, name'),
      ],
      'customers.email',
    );
    expect(order).toEqual(['refunds', 'order_items', 'orders', 'customers']);
    expect(where('order_items')).toBe(
      'order_id IN ( SELECT t1.id FROM orders t1 WHERE t1.customer_id IN ( SELECT t2.id FROM customers t2 WHERE t2.email = $1))',
    );
    expect(of('order_items').via.map(({ asset, column }) => `${nameOf(asset)}.${column}`)).toEqual(
      'customers.email customers.id orders.customer_id orders.id order_items.order_id'.split(' '),
    );
  });

  test('the table of people goes last, even where only a join shows the key', () => {
    const records = [
      CUSTOMERS,
      source('orders', 'customer_id:number'),
      built('n', 'select 1 n from db.s.orders where customer_id in (select id from db.s.customers)'),
    ];
    expect(planOf(records).order).toEqual(['orders', 'customers']);
  });

  test.each([
    ["md5(cast(id as text) || 'salt')", 'id', "token = MD5((CAST($1 AS VARCHAR) || 'salt'))"],
    ["md5(coalesce(cast(id as text), '_null_'))", 'id', 'token = MD5(CAST($1 AS VARCHAR))'],
    ['cast(id as text)', 'id', 'token = CAST($1 AS VARCHAR)'],
    ['lower(trim(email))', 'email', 'LOWER(TRIM(token)) = LOWER(TRIM(CAST($1 AS VARCHAR)))'],
    [
      "encode(sha256(email::bytea), 'hex')",
      'email',
      "token = ENCODE(SHA256(CAST(CAST($1 AS VARCHAR) AS BYTEA)), 'hex')",
    ],
  ])('%s is done again to the parameter', (expression, start, condition) => {
    const tokens = view('postgres:db.s.tokens', 'token', `select ${expression} as token from db.s.customers`);
    expect(planOf([CUSTOMERS, tokens], `customers.${start}`).where('tokens')).toBe(condition);
  });

  test("a renamed address beside the person's own id is theirs", () => {
    const { order, left } = planOf(
      [CUSTOMERS, built('mailing', 'select id, email contact from db.s.customers')],
      'customers.email',
    );
    expect([order, left]).toEqual([['mailing', 'customers'], {}]);
  });

  test('a join on a hash reaches the table that has only the hash', () => {
    const { where } = planOf(
      [
        CUSTOMERS,
        source('clicks', 'email_hash'),
        built(
          'n',
          'select 1 n from db.s.clicks k join db.s.customers c on k.email_hash = md5(lower(c.email))',
        ),
      ],
      'customers.email',
    );
    expect(where('clicks')).toBe('email_hash = MD5(LOWER(CAST($1 AS VARCHAR)))');
  });

  test('a hash of the address as it was typed is made from the table that has it so', () => {
    const { where } = planOf(
      [
        CUSTOMERS,
        view('postgres:db.s.stg_customers', 'email', 'select lower(email) email from db.s.customers'),
        view('postgres:db.s.tokens', 'token', 'select md5(email) token from db.s.customers'),
      ],
      'stg_customers.email',
    );
    expect(where('tokens')).toBe(
      'token IN ( SELECT MD5(t1.email) FROM customers t1 WHERE LOWER(t1.email) = LOWER(CAST($1 AS VARCHAR)))',
    );
  });

  test.each([
    ['snowflake', 'DELETE FROM "DB"."S"."CUSTOMERS"\nWHERE "ID" = :person'],
    ['bigquery', 'DELETE FROM `db`.`s`.`customers`\nWHERE `id` = @person'],
    ['mssql', 'DELETE FROM [db].[s].[customers]\nWHERE [id] = @person'],
    ['mysql', 'DELETE FROM `s`.`customers`\nWHERE `id` = @person'],
    ['databricks', 'DELETE FROM `db`.`s`.`customers`\nWHERE `id` = :person'],
  ])('%s has its own quotes and parameter', (platform, sql) => {
    expect(planOf([source('customers', 'id, email', platform)]).plan.tables.map((one) => one.delete)).toEqual(
      [sql],
    );
  });

  test("a catalog's names cannot become SQL", () => {
    const { plan, left } = planOf([
      CUSTOMERS,
      source('a"; drop table b; --', 'customer_id:number>customers.id'),
      source('c\nDROP TABLE d', 'customer_id>customers.id'),
    ]);
    const code = subjectScript(plan, 'delete')
      .split('\n')
      .filter((line) => line && !line.startsWith('--'));
    expect(code).toEqual([
      'DELETE FROM "db"."s"."a""; drop table b; --"',
      'WHERE "customer_id" = $1;',
      'DELETE FROM "db"."s"."customers"',
      'WHERE "id" = $1;',
    ]);
    expect(Object.values(left)).toEqual(['no-statement']);
  });

  test('a subquery never crosses databases, and never reads a filtered copy', () => {
    const copy = (name, columns) =>
      table(`dw.raw.${name}`, columns, {
        from: Object.fromEntries(
          columns.split(', ').map((column) => [column, `postgres:db.s.${name}/${column}`]),
        ),
      });
    const items = [
      CUSTOMERS,
      ORDERS,
      source('order_items', 'order_id>orders.id'),
      copy('order_items', 'order_id'),
    ];
    const filtered = built(
      'big_orders',
      'select id, customer_id from dw.raw.orders where total > 9',
      'table',
      'snowflake',
    );
    expect(planOf(items).left).toEqual({ 'dw.raw.order_items': 'no-statement' });
    expect(
      planOf([...items, copy('orders', 'id, customer_id, total'), filtered]).of('dw.raw.order_items').delete,
    ).toContain('FROM "DW"."RAW"."ORDERS" t1');
  });
});

test('it says what dbt rebuilds, and what keeps rows for good', () => {
  const kinds = ['table', 'view', 'incremental', 'snapshot', 'materialized_view'];
  const { plan } = planOf([
    CUSTOMERS,
    ...kinds.map((kind) => built(kind, 'select id from db.s.customers', kind)),
    table('s3:lake/dump', 'customer_id', { from: { customer_id: 'postgres:db.s.customers/id as COPY: id' } }),
    table('s3:lake/unknown', null, { reads: ['postgres:db.s.customers'] }),
    feature('people.zip_code', ['postgres:db.s.customers/zip_code']),
    model('churn', ['people.zip_code']),
    built('totals', 'select zip_code, count(*) n from db.s.customers group by 1'),
  ]);
  expect(plan.tables.map((one) => [nameOf(one.asset), one.storage, one.delete !== null])).toEqual([
    ['incremental', 'incremental', true],
    ['materialized_view', 'refreshed', false],
    ['snapshot', 'snapshot', true],
    ['table', 'rebuilt', true],
    ['view', 'view', false],
    ['customers', 'source', true],
  ]);
  expect(plan.unreachable.map(({ storage, obstacle }) => `${storage} ${obstacle}`)).toEqual([
    'export no-statement',
    'export no-key',
    'export no-key',
    'trained no-key',
  ]);
});

test('the policy can say whose rows are, and an entry that names nothing is reported', () => {
  const keys = ['reviews.author', 'reviews.typo'].map((column) => ({ column, references: 'customers.id' }));
  const { order, plan } = planOf([CUSTOMERS, source('reviews', 'author:number, text')], 'customers.id', {
    privacy: { keys },
  });
  expect(order).toEqual(['reviews', 'customers']);
  expect(plan.notChecked.map(({ reason }) => reason)).toEqual([expect.stringContaining('"reviews.typo"')]);
});

test('a start that several people may share, and a platform that is missing, are named', () => {
  const records = [
    source('customers', 'tenant*, id*'),
    aspects(urn('db.s.blank'), { status: { removed: false } }),
  ];
  const { plan } = planOf(records, 'customers.id', { platforms: [{ name: 'tableau', connected: false }] });
  expect(plan.cautions).toEqual([expect.stringContaining('only a part of the primary key')]);
  expect(plan.notChecked.map(({ reason }) => reason)).toEqual([
    '1 dataset has no schema.',
    'Tableau is not in the catalog, so what it holds is unknown.',
  ]);
});
