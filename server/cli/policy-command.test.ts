import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { parsePolicyText } from '@/engine/policy/policy-text';
import { lineament, lineamentJson } from '@/test/cli';
import { OWNED, unlabelled } from '@/test/faulty-records';
import { table } from '@/test/records';
import { createScratch } from '@/test/scratch';

const scratch = createScratch();
afterAll(() => scratch.remove());

function write(name, content) {
  const path = join(scratch.folder, name);
  if (content !== undefined) writeFileSync(path, content);
  return path;
}

test('it prints the defaults as a policy that reads back the same', async () => {
  expect(parsePolicyText((await lineament(['policy'])).stdout, 'Its output')).toEqual(DEFAULT_POLICY);
  expect(await lineamentJson(['policy'])).toEqual(DEFAULT_POLICY);
});

test('one call adds a pattern, and the next scan uses it', async () => {
  const from = write('doors.json', JSON.stringify(table('dw.hr.doors', 'badge_number', OWNED)));
  const policy = write('new.yaml');
  expect(
    await lineament(['policy', '--policy', policy, '--add', 'pii.columnNames=badge number']),
  ).toMatchObject({ code: 0 });
  expect(readFileSync(policy, 'utf8')).toBe('pii:\n  columnNames:\n    - badge number\n');
  expect((await lineamentJson(['scan', '--from', from, '--policy', policy])).findings).toMatchObject([
    { columns: ['badge_number'] },
  ]);
});

test('an edit keeps comments and line ends, and adds to a default rather than replacing it', async () => {
  const policy = write(
    'kept.yaml',
    '# Agreed with legal.\r\npii:\r\n  people: [resident] # and nobody else\r\nownership:\r\n',
  );
  const edits = [
    '--add',
    'pii.labels=true',
    '--add',
    'pii.people=Resident',
    '--set',
    'ownership.highReach=5',
  ];
  await lineament(['policy', '--policy', policy, ...edits, '--remove', 'tiers=Tier 3']);
  const text = readFileSync(policy, 'utf8');
  expect(text).toMatch(/^# Agreed with legal\.\r\n[\s\S]*# and nobody else\r\n/);
  expect(parsePolicyText(text, 'It')).toMatchObject({
    pii: { people: ['resident'], labels: [...DEFAULT_POLICY.pii.labels, 'true'] },
    ownership: { highReach: 5 },
    tiers: DEFAULT_POLICY.tiers.slice(0, 2),
  });
});

test('an exception passes a gate until its last day, and is listed as set aside', async () => {
  const from = write('customers.json', JSON.stringify(unlabelled().flat()));
  const policy = write('exceptions.json');
  const exception = ['--suppress', 'pii-regression', '--asset', 'customers', '--until', '2030-01-31'];
  await lineament(['policy', '--policy', policy, ...exception, '--reason', 'Soon replaced.']);
  await lineament(['policy', '--policy', policy, ...exception, '--reason', 'Synthetic.']);
  expect(JSON.parse(readFileSync(policy, 'utf8')).exceptions).toHaveLength(1);

  const scan = (now) => ['scan', '--from', from, '--policy', policy, '--fail-on', 'low', '--now', now];
  expect(await lineamentJson(scan('2030-01-31T23:00:00Z'))).toMatchObject({
    findings: [],
    setAside: [{ detector: 'pii-regression', cause: 'exception', reason: 'Synthetic.' }],
  });
  expect((await lineament(scan('2030-02-01'))).code).toBe(1);
});

test.each([
  [['--set', 'ownership.highReach=many'], 'ownership.highReach'],
  [['--add', 'pii.pattern=x'], 'no key "pii.pattern"'],
  [['--add', 'ownership.highReach=3'], 'is not a list'],
  [['--add', 'pii.columnNames=^(a+)+$'], 'not regular expressions'],
  [['--add', 'pii.people'], 'KEY=VALUE'],
  [['--remove', 'pii.people=nobody'], 'does not hold'],
  [['--suppress', 'pii-regression', '--asset', 'a'], '--reason'],
  [['--force', 'pii', '--asset', 'a', '--reason', 'b'], 'No detector is called "pii"'],
  [['--asset', 'a'], '--suppress or --force'],
])('%j is refused, and the file stays as it was', async (flags, cause) => {
  const policy = write('refused.yaml', 'pii: {}\n');
  expect(await lineament(['policy', '--policy', policy, ...flags])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(cause),
  });
  expect(readFileSync(policy, 'utf8')).toBe('pii: {}\n');
});

test('it validates', async () => {
  const validate = (content) =>
    lineament(['policy', '--validate', '--policy', write('checked.yaml', content)]);
  expect(await validate('scope: { exclude: ["*.tmp_*"] }')).toMatchObject({
    code: 0,
    stdout: 'The policy is valid.\n',
  });
  expect(await validate('exceptions: [{ action: force, detector: pii-regression, asset: a }]')).toMatchObject(
    {
      code: 2,
      stderr: expect.stringContaining('exceptions.0.reason: Give a reason.'),
    },
  );
  expect(await validate('routing: { rules: [{ detector: pii, to: bo@example.com }] }')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('No detector is called "pii"'),
  });
});

test('a console does not start with a routing rule that could never match', async () => {
  const policy = write('misrouted.yaml', 'routing: { rules: [{ detector: pii, to: bo@example.com }] }');
  expect(await lineament(['serve', '--port', '0', '--policy', policy])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('No detector is called "pii"'),
  });
});
