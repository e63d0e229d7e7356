import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lineageBreak } from '@/engine/detectors/lineage-break/lineage-break';
import { ownershipGap } from '@/engine/detectors/ownership-gap';
import { piiRegression } from '@/engine/detectors/pii-regression/pii-regression';
import { parsePolicy } from '@/engine/policy/policy';
import { matchesWildcard } from '@/engine/policy/scope';
import { scan } from '@/engine/scan/scan';
import { OWNED } from '@/test/faulty-records';
import { catalogOf, short, table } from '@/test/records';
import { SCALE } from './scale';

const catalog = catalogOf([
  table('dw.crm.customers', 'email, phone, token', OWNED),
  table('dw.marts.mailing', 'email, token', {
    ...OWNED,
    from: { email: 'dw.crm.customers/email', token: 'dw.crm.customers/token' },
  }),
  table('postgres:app.tmp.a', 'id'),
  table('postgres:app.tmp.b', 'id'),
]);
const detectors = [piiRegression, ownershipGap, lineageBreak];
const run = (policy, now) => scan({ catalog, detectors, now, policy: parsePolicy(policy, 'The policy') });
const excepting = (action, detector, asset, column) =>
  run({ exceptions: [{ action, detector, asset, column, reason: 'Because.' }] });
const affected = ({ findings }, detector) =>
  findings
    .filter((finding) => finding.detector === detector)
    .flatMap((finding) => finding.affected.map(short));

test('a suppressed column takes its copies along, and leaves the rest of the finding', () => {
  const result = excepting('suppress', 'pii-regression', 'customers', 'email');
  expect([affected(result, 'pii-regression'), result.setAside]).toEqual([['dw.crm.customers/phone'], []]);
});

test('a suppressed asset leaves its group, and sets aside a finding that starts at it', () => {
  expect(affected(excepting('suppress', 'ownership-gap', 'tmp.a'), 'ownership-gap')).toEqual([
    'postgres:app.tmp.b',
  ]);
  const result = excepting('suppress', 'pii-regression', 'customers');
  expect(affected(result, 'pii-regression')).toEqual([]);
  expect(result.setAside).toMatchObject([{ cause: 'exception', reason: 'Because.' }]);
});

test('a forced column is personal, and so are its copies', () => {
  expect(affected(excepting('force', 'pii-regression', 'mailing', 'token'), 'pii-regression')).toEqual(
    expect.arrayContaining(['dw.crm.customers/token', 'dw.marts.mailing/token']),
  );
});

test('a forced asset is a finding of its own, unless the detector has one for it', () => {
  expect(excepting('force', 'lineage-break', 'mailing').findings).toContainEqual(
    expect.objectContaining({
      detector: 'lineage-break',
      summary: 'The policy raised this for Snowflake mailing: “Because.”',
    }),
  );
  expect(excepting('force', 'ownership-gap', 'tmp.a').findings).toEqual(run({}).findings);
});

test.each([
  [{ platforms: ['Snowflake'] }, 2],
  [{ exclude: ['APP.tmp.*'] }, 2],
  [{ include: ['dw.*'] }, 2],
  [{ environments: ['dev'] }, 4],
])('the scope %j leaves out %i assets, and says so', (scope, left) => {
  const result = run({ scope });
  expect(affected(result, 'ownership-gap')).toEqual([]);
  expect(result.setAside.map(({ cause }) => cause)).toContain('scope');
  expect(result.notChecked.at(-1)).toMatchObject({ detector: 'policy', assets: { length: left } });
});

test('a dismissal holds until it expires or the finding is worse', () => {
  const { id, extent } = run({}).findings.find(({ detector }) => detector === 'pii-regression');
  const holds = (dismissal, now) =>
    run({ dismissals: [{ id, reason: 'Known.', ...dismissal }] }, now).setAside.length === 1;
  expect([
    holds({}),
    holds({ severity: 'high', extent }),
    holds({ until: '2030-01-01' }, Date.parse('2029-12-31')),
  ]).toEqual([true, true, true]);
  expect([
    holds({ severity: 'low', scale: SCALE }),
    holds({ extent: ['email'] }),
    holds({ until: '2030-01-01' }, Date.parse('2030-01-02')),
  ]).toEqual([false, false, false]);
});

test('a wildcard matches as a regular expression would, and takes a pattern that would hang one', () => {
  const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
  fc.assert(
    fc.property(textOf('a', 'b'), textOf('a', 'b', '*'), (text, pattern) => {
      expect(matchesWildcard(text, pattern)).toBe(
        new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(text),
      );
    }),
    { numRuns: 2_000 },
  );
  expect(matchesWildcard('a'.repeat(500), `${'*a'.repeat(90)}*b`)).toBe(false);
});

test('a class for a column that does not exist is reported', () => {
  const classes = ['token', 'tokn'].map((column) => ({
    asset: 'customers',
    column,
    category: 'user.financial',
  }));
  expect(run({ pii: { classes } }).notChecked.filter(({ detector }) => detector === 'policy')).toMatchObject([
    { reason: expect.stringMatching(/^The class of customers\.tokn was not applied/) },
  ]);
});
