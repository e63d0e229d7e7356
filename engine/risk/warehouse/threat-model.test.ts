import { expect, test } from 'vitest';
import { riskOf } from './risk';
import { versionOf } from './threat-model';

test('an assessment keeps the version that its published document was named after', () => {
  const tally = { columns: ['zip'], person: 'id', counts: [{ size: 2, groups: 1 }] };
  const risk = riskOf(tally, { k: 5, l: 2, criticalShare: 0.2 });
  const fix = { minK: 5, unit: 'people', steps: [{ kind: 'date', unit: 'year' }] };
  expect(JSON.stringify(versionOf({ risk, day: '2026-01-01', fix }))).toBe(
    '{"risk":{"people":2,"person":"id","total":2,"classes":1,"minK":2,"unique":0,"belowK":2,"averageRisk":0.5,"highestRisk":0.5,"verdict":"elevated","thresholds":{"k":5,"l":2,"criticalShare":0.2},"columns":["zip"],"histogram":[{"size":2,"groups":1}]},"day":"2026-01-01","fix":{"minK":5,"steps":[{"kind":"date","unit":"year"}]}}',
  );
});
