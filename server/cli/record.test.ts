import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { CATEGORY_KEYS, isEvent } from '@/engine/policy/categories';
import { pythonEnvironment } from '@/scripts/python-environment';
import { lineament, lineamentJson } from '@/test/cli';
import { readWorkbook } from '@/test/openpyxl/workbooks';
import { table } from '@/test/records';
import { createScratch } from '@/test/scratch';

const FIDESLANG = join(import.meta.dirname, '..', '..', 'test', 'fideslang');
const scratch = createScratch();
afterAll(scratch.remove);

const pathOf = (name) => join(scratch.folder, name);
function write(name, content) {
  writeFileSync(pathOf(name), JSON.stringify(content));
  return pathOf(name);
}
const activities = [
  {
    name: '=1+1',
    purpose: '@SUM(A1)',
    legalBasis: 'contract',
    retention: '1 year',
    places: [{ name: 'customers' }],
  },
];
const customers = table('dw.sales.customers', 'email');
const record = [
  'record',
  '--from',
  write('shop.json', customers),
  '--policy',
  write('policy.json', { activities }),
];

test('another library reads the workbook, and finds text where a formula was tried', async () => {
  expect(await lineament([...record, '--format', 'xlsx', '--out', pathOf('record.xlsx')])).toMatchObject({
    code: 0,
    stdout: '',
  });
  const { About, Activities, Tables } = await readWorkbook(pathOf('record.xlsx'));
  expect(About).toContainEqual(['Sign-off', 'This copy is not signed off.']);
  expect(Activities[1].slice(0, 5)).toEqual([
    '=1+1',
    '@SUM(A1)',
    'Contract, Art. 6(1)(b)',
    'Customers',
    'Email address',
  ]);
  expect(Tables[1]).toEqual([
    'dw.sales.customers',
    'Snowflake',
    '=1+1',
    'Not stated',
    'Not stated',
    'email',
    'user.contact.email',
  ]);
});

test('fideslang accepts every category and odd names', async () => {
  const categories = CATEGORY_KEYS.filter((key) => !isEvent(key));
  const classes = categories.map((category, at) => ({ asset: 'people', column: `c${at + 100}`, category }));
  const records = [
    ...table(
      'dw.hr.people',
      classes.map(({ column }) => column),
    ),
    ...table('dw.a b.2024', 'email, no'),
    ...table('dw.a-b.on', 'email'),
  ];
  const out = pathOf('datasets.yml');
  await lineament([
    'record',
    '--from',
    write('all.json', records),
    '--policy',
    write('classes.json', { pii: { classes } }),
    '--format',
    'fides',
    '--out',
    out,
  ]);
  const python = join(await pythonEnvironment('fideslang', join(FIDESLANG, 'requirements.txt')), 'python');
  const { fields, unknown } = JSON.parse(
    execFileSync(python, [join(FIDESLANG, 'validate.py'), out], { encoding: 'utf8' }),
  );
  expect(unknown).toEqual([]);
  expect(fields.map((field) => field.slice(1))).toEqual([
    ['2024', 'email', 'user.contact.email'],
    ['2024', 'no'],
    ['on', 'email', 'user.contact.email'],
    ...classes.map(({ column, category }) => ['people', column, category]),
  ]);
  expect(new Set(fields.map(([key]) => key)).size).toBe(3);
});

test('--since lists what has changed', async () => {
  const signed = write('signed.json', await lineamentJson(record));
  const { changes } = await lineamentJson([
    ...record,
    '--from',
    write('more.json', table('dw.ads.leads', 'email')),
    '--since',
    signed,
  ]);
  expect(changes).toEqual([
    { activity: null, field: 'Tables in no activity', added: ['Snowflake dw.ads.leads'], removed: [] },
  ]);
});

test.each([
  [['--format', 'xlsx'], 'A workbook needs a file'],
  [['--since', pathOf('policy.json')], 'is not a record'],
  [['--out', pathOf('policy.json')], 'is one of the files being read'],
])('%s is refused', async (args, message) => {
  expect(await lineament([...record, ...args])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});
