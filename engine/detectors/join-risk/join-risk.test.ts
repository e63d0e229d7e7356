import { expect, test } from 'vitest';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { scan } from '@/engine/scan/scan';
import { testDetector } from '@/test/detector-tester';
import { catalogOf, field, table } from '@/test/records';
import { view } from '@/test/sql';
import { joinRisk } from './join-risk';

const members = table('members', 'member_id, email');
/** A table that takes its key from `members`. */
const keyed = (name, columns) =>
  table(name, `member_id, ${columns}`, { from: { member_id: 'members/member_id' } });
const [places, births] = [keyed('places', 'zip'), keyed('births', 'dob')];
const [tickets, survey] = [table('tickets', 'member_id, zip'), table('survey', 'member_id, gender')];
const exception = (action, more) => ({
  exceptions: [{ detector: 'join-risk', action, asset: 'places', reason: 'Separate readers', ...more }],
});
const withPrimaryKey = (name, key, column) =>
  table(name, null, {
    schemaMetadata: { fields: [{ fieldPath: key, isPartOfKey: true }, { fieldPath: column }] },
  });

const hashed = (placeSalt, birthSalt) => [
  table('members', 'member_id, email, zip, dob'),
  view('places', null, `select md5(concat('${placeSalt}', member_id)) as member_id, zip from members`),
  view('births', null, `select md5(concat('${birthSalt}', member_id)) as member_id, dob from members`),
];

testDetector(joinRisk, {
  quiet: {
    'keys that are hashed with different salts': hashed('red', 'blue'),
    'a column called id in both': [table('customers', 'id, zip'), table('patients', 'id, dob')],
    'a primary key called id in both': [
      withPrimaryKey('customers', 'id', 'zip'),
      withPrimaryKey('patients', 'id', 'dob'),
    ],
    'a table and its own descendant': [
      tickets,
      table('keys', 'member_id', { from: { member_id: 'tickets/member_id' } }),
      table('later', 'member_id, gender', { from: { member_id: 'keys/member_id' } }),
    ],
    'a side that already holds names': [members, places, keyed('births', 'last_name, dob')],
    'a side that adds only a date and an amount': [members, places, keyed('orders', 'order_date, amount')],
    'a side that adds nothing': [members, places, keyed('profiles', 'city, dob')],
    "a key that is no person's": [
      table('orders', 'order_id'),
      table('parcels', 'order_id, zip', { from: { order_id: 'orders/order_id' } }),
      table('gifts', 'order_id, gender', { from: { order_id: 'orders/order_id' } }),
    ],
    'the keys of two systems that a union puts in one column': [
      table('shop', 'customer_id, zip'),
      table('clinic', 'patient_id, dob'),
      view('everyone', null, 'select customer_id as person_id from shop union select patient_id from clinic'),
    ],
    "a join on the manager's key": [
      table('orders', 'customer_id, manager_id, zip'),
      table('employees', 'employee_id, gender'),
      view('report', null, 'select 1 as one from orders join employees on manager_id = employee_id'),
    ],
    'an excepted pair': {
      records: [members, places, births],
      policy: exception('suppress', { other: 'births' }),
    },
    'an excepted column': {
      records: [members, places, births],
      policy: exception('suppress', { column: 'zip' }),
    },
  },

  fires: {
    'keys that are hashed with the same salt': {
      records: hashed('red', 'red'),
      findings: [{ title: 'births and places can be joined on member_id' }],
    },
    'a common root column': {
      records: [members, places, births],
      findings: [
        {
          severity: 'medium',
          title: 'births and places can be joined on member_id',
          summary:
            'Snowflake births has dob, and Snowflake places has zip. Each looks fine, but a join on member_id brings birth date and location together.',
          columns: ['member_id', 'dob'],
          affected: ['births/member_id', 'places/member_id', 'births/dob', 'places/zip'],
          proof: [
            'members/member_id > births/member_id',
            'members/member_id > places/member_id',
            'births/dob',
            'places/zip',
          ],
        },
      ],
    },
    'an equality in a JOIN, even to a key by another name': {
      records: [
        tickets,
        table('survey', 'ref, gender'),
        view('report', null, 'select count(*) as calls from tickets join survey on ref = member_id'),
      ],
      findings: [
        {
          title: 'survey and tickets can be joined on ref = member_id',
          evidence: expect.arrayContaining([expect.stringMatching(/^report: Its SQL joins on /)]),
          proof: expect.arrayContaining(['survey/ref > report', 'tickets/member_id > report']),
        },
      ],
    },
    'a primary key that says whose it is': {
      records: [withPrimaryKey('homes', 'member_id', 'zip'), withPrimaryKey('births', 'member_id', 'dob')],
      findings: [{ title: 'births and homes can be joined on member_id' }],
    },
    'the same hash in both': {
      records: [
        table('members', 'email, zip, dob'),
        view('places', null, 'select md5(email) as token, zip from members'),
        view('births', null, 'select md5(email) as token, dob from members'),
      ],
      findings: [{ title: 'births and places can be joined on token' }],
    },
    'coarser forms, which weigh less': {
      records: [members, keyed('places', 'region'), births],
      findings: [{ severity: 'low' }],
    },
    'a thousand tables with one key, once': {
      records: [
        members,
        ...Array.from({ length: 1000 }, (_, at) => keyed(`t${at}`, at % 2 ? 'zip' : 'gender')),
      ],
      findings: [
        {
          summary: expect.stringContaining('998 more tables share that key'),
          extent: ['demographic', 'location'],
        },
      ],
    },
    'the other pairs of a key, when one is excepted': {
      records: [members, places, births, keyed('traits', 'gender')],
      policy: exception('suppress', { other: 'births' }),
      findings: [{ title: 'births and traits can be joined on member_id' }],
    },
    'a pair that the policy forces': {
      records: [table('places', 'a'), table('births', 'b')],
      policy: exception('force', { other: 'births' }),
      findings: [{ affected: ['births', 'places'] }],
    },
  },

  notChecked: {
    'keys that share only a name': {
      records: [tickets, survey],
      reasons: ["2 tables have a person's key by the same name as another's"],
    },
  },
});

const findingsIn = (catalog) => scan({ catalog, policy: DEFAULT_POLICY, detectors: [joinRisk] });

test('a declared foreign key shows a shared key', () => {
  const schemaMetadata = {
    fields: [{ fieldPath: 'member_id' }, { fieldPath: 'zip' }],
    foreignKeys: [{ sourceFields: [field('tickets/member_id')], foreignFields: [field('survey/member_id')] }],
  };
  const { findings } = findingsIn(catalogOf([table('tickets', null, { schemaMetadata }), survey]));
  expect(findings.map(({ evidence }) => evidence[0].text)).toEqual([
    'It is declared as a foreign key to survey.member_id.',
  ]);
});

test('the id is that of the key, whichever pair is named', () => {
  const idOf = (records) => findingsIn(catalogOf(records)).findings[0].id;
  expect(idOf([members, places, births])).toBe(idOf([members, places, keyed('ages', 'gender, dob')]));
});

test('its checklist keeps catalog text as text', () => {
  const { findings, fixes } = findingsIn(catalogOf([members, places, keyed('[x]`@all', 'dob')]));
  const [file] = fixes.get(findings[0].id)().files;
  expect(file.name).toBe('separate-members-member_id.md');
  expect(file.text).toContain('- [ ] `` Snowflake [x]`@all `` (`dob`), with no owner');
});
