import pino from 'pino';
import { expect, test } from 'vitest';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { requireDatabase, SHARED_KEY } from '@/test/cluster';
import { createScratch } from '@/test/scratch';
import { startServices } from './start-services';

// In one process, which brings their starts far closer together than separate ones can.
test('six consoles that start in the same moment on an empty database all start, and one is the first', async () => {
  const database = await requireDatabase();
  const scratch = createScratch();
  const settings = {
    ...{ home: scratch.folder, databaseUrl: database.url, secretKey: SHARED_KEY },
    ...{ policy: DEFAULT_POLICY, log: pino({ level: 'silent' }) },
  };
  const starts = await Promise.allSettled(Array.from({ length: 6 }, () => startServices(settings)));
  await Promise.all(starts.map(({ value }) => value?.stop()));
  await database.drop();
  scratch.remove();
  expect(starts.flatMap(({ reason }) => reason ?? [])).toEqual([]);
  expect(starts.filter(({ value }) => value.isFirstStart)).toHaveLength(1);
});
