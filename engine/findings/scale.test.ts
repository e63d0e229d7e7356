import { expect, test } from 'vitest';
import { parsePolicy } from '@/engine/policy/policy';
import { scan, severitiesOf } from '@/engine/scan/scan';
import { catalogOf, table } from '@/test/records';
import { findingId } from './finding-id';
import { SCALE } from './scale';

const catalog = catalogOf([table('db.people', 'a, b')]);
const [asset] = catalog.assets;

/** A scan whose one finding is as given, under a dismissal of it as medium. */
function run({ name = 'pii-regression', severity, columns = ['a'], scale, firstSeverities }) {
  const draft = { cause: ['x'], severity, asset, columns, affected: [], evidence: [], proof: [[asset]] };
  const dismissal = {
    id: findingId(name, ['x']),
    severity: 'medium',
    extent: ['a'],
    scale,
    reason: 'Known.',
  };
  return scan({
    ...{ catalog, firstSeverities },
    policy: parsePolicy({ dismissals: [dismissal] }, 'The policy'),
    detectors: [{ name, reliesOn: [], run: () => ({ drafts: [draft], gaps: [] }) }],
  });
}

test.each(['pii-regression', 'privacy-convergence', 'join-risk'])(
  'a dismissal of %s outlasts a new rating, and says how to bring it up to date',
  (name) => {
    expect(run({ name, severity: 'critical' })).toMatchObject({
      findings: [],
      notChecked: [{ reason: expect.stringContaining('`severity: critical` and `scale: 2`') }],
    });
  },
);

test('it ends with a new column, a rise on one scale, or a rise where nothing was rated anew', () => {
  const firstSeverities = severitiesOf(run({ severity: 'high' }));
  expect(run({ severity: 'high', firstSeverities })).toMatchObject({ findings: [], notChecked: [] });
  const ends = [
    { severity: 'high', columns: ['a', 'b'] },
    { severity: 'critical', firstSeverities },
    { severity: 'high', scale: SCALE },
    { severity: 'high', name: 'ownership-gap' },
  ];
  expect(ends.map((options) => run(options).findings.length)).toEqual([1, 1, 1, 1]);
});
