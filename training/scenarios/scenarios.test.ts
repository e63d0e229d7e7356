import { expect, test } from 'vitest';
import { findingTask } from '@/engine/assistant/briefs';
import { unique } from '@/engine/base/collections';
import { SEVERITIES } from '@/engine/base/severity';
import { DETECTORS } from '@/engine/detectors';
import { HELD_OUT_LABELS, readLabels, TRAINING_LABELS } from '../labels';
import { pairsOf } from '../teach/pairs';
import { HELD_OUT_INDUSTRIES, TRAINING_INDUSTRIES } from './industries';
import { heldOutIds, isHeldOut, scenarioOf, trainingIds } from './scenarios';

const briefOf = ({ context, finding }) => findingTask(context, 'triage', finding).brief;
const sorted = (items) => unique(items).sort();

test.each([
  ['training', trainingIds(DETECTORS.length * TRAINING_INDUSTRIES.length)],
  ['held-out', heldOutIds(DETECTORS.length * HELD_OUT_INDUSTRIES.length)],
])(
  'a round of %s scenarios has every detector and severity, and many depths and kinds of asset',
  (_, ids) => {
    const scenarios = ids.map(scenarioOf);
    const findings = scenarios.map(({ finding }) => finding);
    expect(unique(scenarios.map((one) => JSON.stringify(briefOf(one))))).toHaveLength(ids.length);
    expect(sorted(findings.map(({ detector }) => detector))).toEqual(
      sorted(DETECTORS.map(({ name }) => name)),
    );
    expect(sorted(findings.map(({ severity }) => severity))).toEqual(sorted(SEVERITIES));
    expect(findings.map(({ rank }) => rank.reach)).toEqual(expect.arrayContaining([0, 1, 2, 3, 4, 5, 6]));
    const kinds = scenarios.flatMap(({ context, finding }) =>
      [...finding.affected, ...finding.proof.flat()].map(
        ({ asset }) => context.catalog.byUrn.get(asset).kind,
      ),
    );
    expect(kinds).toEqual(expect.arrayContaining(['dataset', 'chart', 'feature', 'model', 'deployment']));
  },
);

test('an id alone decides a scenario, and none of training is held out', () => {
  const [id] = heldOutIds(1);
  expect(briefOf(scenarioOf(id))).toEqual(briefOf(scenarioOf(id)));
  expect(unique(trainingIds(1000))).toHaveLength(1000);
  expect(trainingIds(1000).filter(isHeldOut)).toEqual([]);
  expect(() => scenarioOf('mining/pii-regression/1')).toThrow('There is no scenario');
});

test('the labels that come with the project still name what is in their scenarios', async () => {
  const { pairs, refusals } = pairsOf(await readLabels(TRAINING_LABELS));
  expect(pairs.length).toBeGreaterThan(400);
  expect(refusals.filter(({ note }) => !note.includes('more than one step'))).toEqual([]);
  const heldOut = await readLabels(HELD_OUT_LABELS);
  expect(heldOut.filter(({ scenario }) => isHeldOut(scenarioOf(scenario).id))).toHaveLength(40);
});
