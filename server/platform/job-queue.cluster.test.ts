import pino from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { createDatabase } from '@/scripts/create-database';
import { connect } from '@/server/platform/db/connect';
import { eventually } from '@/test/eventually';
import { createScratch } from '@/test/scratch';
import { Presence } from './db/presence';
import { startJobQueue } from './job-queue';

test('a database that is lost while a job runs is a warning, and the queue carries on', async () => {
  const [scratch, database] = [createScratch(), await createDatabase()];
  const { pool, close } = await connect(scratch.folder, database.url);
  let isLost = false;
  const query = (...args) => (isLost ? Promise.reject(new Error('Lost')) : pool.query(...args));
  const causes = [];
  const log = pino({}, { write: (line) => causes.push(JSON.parse(line).cause) });
  const flaky = { pool: { query }, isEmbedded: true };
  const queue = await startJobQueue(flaky, new Presence(flaky, log, { role: 'worker', policy: '' }), log);
  onTestFinished(async () => {
    await queue.stop();
    await close();
    await database.drop();
    scratch.remove();
  });

  const handled = [];
  await queue.send('scan', 1);
  await queue.work('scan', {
    concurrency: 2,
    findDue: async () => [],
    async run(id) {
      handled.push(id);
      isLost = id === '1';
    },
  });
  await eventually(() => expect(causes).toContain('Lost'));
  isLost = false;
  await queue.send('scan', 2);
  await eventually(() => expect(handled).toEqual(['1', '2']));
});
