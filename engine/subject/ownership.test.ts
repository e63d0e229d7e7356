import { describe, expect, test } from 'vitest';
import { built, CUSTOMERS, ORDERS, planOf, source } from '@/test/subject';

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

  test("other people's comments on their post stay, and so does the post", () => {
    const { where, of, left } = planOf([
      CUSTOMERS,
      source('posts', 'id*, customer_id>customers.id'),
      source('comments', 'post_id>posts.id, customer_id>customers.id'),
      source('replies', 'post_id>posts.id, author_id'),
    ]);
    expect(where('comments')).toBe('customer_id = CAST($1 AS VARCHAR)');
    expect(left).toEqual({ posts: 'shared', replies: 'shared' });
    expect(of('posts').cautions).toEqual(
      ['comments.post_id', 'replies.post_id'].map((name) => expect.stringContaining(name)),
    );
  });

  test.each(['email', 'username', 'author_email', 'author_name'])(
    'a reply that is signed with %s stays',
    (name) => {
      const { order, left } = planOf([
        CUSTOMERS,
        source('posts', 'id*, customer_id>customers.id'),
        source('replies', `post_id>posts.id, ${name}`),
      ]);
      expect([order, left.replies]).toEqual([['posts', 'customers'], 'shared']);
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
    expect(left).toEqual({ drawings: 'shared', workspaces: 'shared' });
  });

  test.each(['customers.full_name', 'customers.zip_code', 'orders.id', 'orders.total'])(
    '%s is no place to start',
    (start) => {
      expect(() => planOf([CUSTOMERS, ORDERS], start)).toThrow('is not known to identify one person');
    },
  );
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
