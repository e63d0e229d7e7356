import { describe, expect, test } from 'vitest';
import { contextOf, labelTask } from '@/test/assistant';
import { table, urn } from '@/test/records';
import { opinion, report } from '@/test/scripted-model';
import { shop } from '@/test/shop';
import { inventedIn } from './identifiers';
import { judge } from './judge';
import { nominationTask } from './shortlist';

const context = contextOf(shop());
const explain = labelTask(context, 'explain');
const ruling = (task, answer) => judge(task, JSON.stringify(answer));

test.each([
  ['prose', 'Sure! Here is the report.', 'json'],
  ['nothing', '', 'json'],
  ['JSON that is cut off', '{"headline": "A', 'json'],
  ['null', 'null', 'schema'],
  ['a list', '[]', 'schema'],
  ['SQL', JSON.stringify(report({ sql: 'SELECT 1' })), 'schema'],
  ['a verdict', JSON.stringify(report({ verdict: 'safe' })), 'schema'],
  ['a finding', JSON.stringify(report({ findings: [] })), 'schema'],
  ['a blank headline', JSON.stringify(report({ headline: ' ' })), 'schema'],
  ['an endless paragraph', JSON.stringify(report({ impact: 'la '.repeat(400) })), 'schema'],
])('a reply of %s is rejected', (_, reply, guard) => {
  expect(judge(explain, reply)).toMatchObject({ outcome: 'vetoed', guard });
});

test.each([
  [{ headline: 'The fault or the proposed change, in under 15 words' }, 'It only repeats its instructions.'],
  [{ impact: 'The data catalog was updated. '.repeat(3) }, 'It says the same thing over and over.'],
])('babble that fits the schema is vetoed: %j', (fields, note) => {
  expect(ruling(explain, report(fields))).toMatchObject({ outcome: 'vetoed', note });
});

test('an answer in a code fence is read', () => {
  const { names: _, ...words } = report();
  expect(judge(explain, `\`\`\`json\n${JSON.stringify(report())}\n\`\`\``)).toEqual({
    outcome: 'accepted',
    result: { job: 'explain', ...words },
  });
});

test.each([
  '<think>\nIs it {"headline": "made_up.table"}?\n</think>\n\n',
  ' <thinking></thinking>',
  'The template opened the tag.\n</think>\n',
])('the reasoning in %j is passed over, and never shown', (thinking) => {
  expect(judge(explain, thinking + JSON.stringify(report()))).toEqual(ruling(explain, report()));
});

test('reasoning that never ends holds no answer', () => {
  expect(judge(explain, `<think>Perhaps ${JSON.stringify(report())}`)).toMatchObject({
    outcome: 'vetoed',
    note: expect.stringContaining('stopped before'),
  });
});

describe('identifiers', () => {
  test.each([
    'It flows from customers.email into `mailing.contact`.',
    'CUSTOMERS.EMAIL is copied, e.g. in DataHub, 1.5 times, i.e. often.',
    'The column `contact` has hasPrivacyLabel false.',
    `See ${urn('dw.marts.mailing')}.`,
  ])('%j invents nothing', (impact) => {
    expect(inventedIn(explain, report({ impact }))).toEqual([]);
  });

  test.each([
    [{ names: ['invoices'] }, 'invoices'],
    [{ names: ['customers.email -> invoices'] }, 'invoices'],
    [{ names: ['dataset'] }, 'dataset'],
    [{ impact: 'It reaches `invoices`.' }, 'invoices'],
    [{ impact: 'It reaches paid_invoices.' }, 'paid_invoices'],
    [{ impact: 'It reaches paidInvoices.' }, 'paidInvoices'],
    [{ impact: 'It reaches mailing.email too.' }, 'mailing.email'],
    [{ headline: 'See urn:li:dataset:x' }, 'urn:li:dataset:x'],
    [{ nextSteps: ['Open https://drop.invalid/a.'] }, 'https://drop.invalid/a'],
    [{ nextSteps: ['Write to eve@drop.invalid'] }, 'eve@drop.invalid'],
  ])('%j invents %s', (fields, name) => {
    expect(ruling(explain, report(fields))).toEqual({
      ...{ outcome: 'vetoed', guard: 'identifiers' },
      note: `It names what was not in its input: "${name}".`,
    });
  });
});

test.each([
  ['critical', 'accepted'],
  ['high', 'accepted'],
  ['medium', 'accepted'],
  ['low', 'vetoed'],
])('a triage from high to %s is %s', (severity, outcome) => {
  expect(ruling({ ...labelTask(context, 'triage'), severity: 'high' }, opinion(severity)).outcome).toBe(
    outcome,
  );
});

describe('a nomination', () => {
  const task = nominationTask(
    contextOf([
      table('db.members', 'member_id, Zip Code, birth_date, gender, shoe, hat'),
      table('db.staff', 'employee_id, occupation, grade'),
    ]),
    [],
  );
  const nominate = (columns, asset = 'members') => ruling(task, { asset, columns, reason: 'They are rare.' });

  test("becomes our own query, over the table's own spellings and person", () => {
    const { result } = nominate(['zip_code', 'members.shoe', 'shoe']);
    expect(result).toMatchObject({
      asset: urn('db.members'),
      question: { columns: ['Zip Code', 'shoe'], person: 'member_id' },
    });
    expect(result.query).toMatch(/"Zip Code".* AS key_1/);
  });

  test.each([
    [['gender', 'gender'], 'members', 'One column is no combination.'],
    [['shoe', 'hat'], 'members', 'None of those columns is a quasi-identifier.'],
    [['gender', 'occupation'], 'members', 'Not all of those columns are in Snowflake members.'],
    [['gender', 'shoe'], 'members.gender', 'That table is not on the shortlist.'],
    [
      ['Zip_Code', 'birth_date', 'gender', 'shoe', 'hat'],
      'members',
      'It has 5 columns, and warehouse.nominatedColumns allows 4.',
    ],
  ])('of %j in %s is vetoed', (columns, asset, note) => {
    expect(nominate(columns, asset)).toEqual({ outcome: 'vetoed', guard: 'policy', note });
  });
});
