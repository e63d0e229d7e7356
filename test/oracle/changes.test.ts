import { expect, onTestFinished, test, vi } from 'vitest';
import { checkCase, isRight } from '@/bench/dbt-changes/check-case';
import { collectCases } from '@/bench/dbt-changes/collect-cases';
import { createScratch } from '../scratch';

test('check agrees with dbt on changes to generated projects', async () => {
  const { folder: cache, remove } = createScratch();
  onTestFinished(remove);
  vi.stubEnv('LINEAMENT_HOME', cache);

  const [classes, misses] = [new Set(), []];
  for await (const each of collectCases({ seeds: [1, 2, 3, 4, 5], mutationsPerSeed: 4, cache })) {
    const answer = await checkCase(each);
    classes.add(each.truth.kind);
    if (!isRight(each, answer))
      misses.push(`${each.id} ${each.mutation.title}: ${each.truth.kind}, but ${answer.verdict}`);
  }
  // To study one: npm run test:dbt -- --case ID
  expect(misses).toEqual([]);
  expect([...classes]).toEqual(expect.arrayContaining(['dbt fails', 'types change downstream', 'harmless']));
}, 400_000);
