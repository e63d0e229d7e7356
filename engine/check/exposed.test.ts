import { expect, test } from 'vitest';
import { checkMarkdown } from '@/engine/reports/check-markdown';
import { check } from '@/test/pull-request';
import { chart, short, table } from '@/test/records';

const MEMBERS = 'member_id, email:VARCHAR, phone:VARCHAR, birth_date:DATE, plan:VARCHAR';
const project = (models, members = MEMBERS) => ({ sources: { members }, models });
const exposedBy = (...sides) =>
  check(...sides).exposed.map((place) => short(place).replace(/^(dbt:)?db\.\w+\./, ''));
const feed = (columns) => project({ feed: `select ${columns} from {members}` });

test.each([
  ['an untouched model', feed('member_id, email'), feed('member_id, email')],
  ['a column that is not personal', feed('email'), feed('email, plan')],
  ["a person's key alone", project({}), feed('member_id, plan')],
  ['a rename', feed('member_id, email'), feed('member_id, email as contact_email')],
  ['a second form of what it held', feed('email'), feed('email, lower(email) as login_email')],
  ['a filter', feed('plan'), project({ feed: 'select plan from {members} where email is not null' })],
  ['a count', project({}), feed('count(email) as reachable')],
  ['a constant under a personal name', feed('member_id'), feed('member_id, null as email')],
  ['a new column of a source', feed('plan'), project(feed('plan').models, `${MEMBERS}, ssn:VARCHAR`)],
  [
    'a source that renames it',
    feed('member_id, email'),
    project(
      { feed: 'select member_id, work_email as email from {members}' },
      'member_id, work_email:VARCHAR',
    ),
  ],
])('%s exposes nothing', (_, base, head) => {
  expect(exposedBy(base, head)).toEqual([]);
});

test.each([
  ['a new model', project({}), feed('plan, email, birth_date'), ['feed/email', 'feed/birth_date']],
  ['a new column beside one that it held', feed('email'), feed('email, phone'), ['feed/phone']],
  ['a name that hides it', feed('member_id'), feed('member_id, email as handle'), ['feed/handle']],
  ['an old column with a new source', feed('plan as label'), feed('email as label'), ['feed/label']],
  ['a column that was blanked', feed('member_id, null as email'), feed('member_id, email'), ['feed/email']],
  [
    'a star in a model that was not edited',
    project({ stg: 'select member_id from {members}', mart: 'select * from {stg}' }),
    project({ stg: 'select member_id, phone from {members}', mart: 'select * from {stg}' }),
    ['mart/phone', 'stg/phone'],
  ],
])('%s is listed', (_, base, head, expected) => {
  expect(exposedBy(base, head).sort()).toEqual(expected.sort());
});

test('exports show it in a table with no column lineage, and in a chart', () => {
  const members = table('db.s.members', 'member_id, email, plan');
  const head = [
    members,
    table('db.s.dump', 'member_id, email', { reads: ['db.s.members'] }),
    chart('signups', ['db.s.members/plan', 'db.s.members/email']),
  ];
  expect(exposedBy([members, chart('signups', ['db.s.members/plan'])], head)).toEqual([
    'dump/email',
    'signups',
  ]);
  expect(exposedBy(head, head)).toEqual([]);
});

test('the comment says what it is and where it comes from, and the verdict stays', () => {
  const report = check(feed('plan'), feed('plan, email'));
  expect(report.verdict).toBe('safe');
  expect(checkMarkdown(report).replaceAll('\\', '')).toContain(
    '### Personal data in new places\n\n- dbt feed.email now holds an email address, from members.email.',
  );
});
