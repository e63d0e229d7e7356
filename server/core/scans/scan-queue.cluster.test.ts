import pino from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { createDatabase } from '@/scripts/create-database';
import { connect } from '@/server/platform/db/connect';
import { eventually } from '@/test/eventually';
import { createScratch } from '@/test/scratch';
import { startScanQueue } from './scan-queue';

test('a database that is lost while a job runs is a warning, and the queue carries on', async () => {
  const [scratch, database] = [createScratch(), await createDatabase()];
  const { pool, close } = await connect(scratch.folder, database.url);
  let isLost = false;
  const query = (...args) => (isLost ? Promise.reject(new Error('Lost')) : pool.query(...args));
  const causes = [];
  const log = pino({}, { write: (line) => causes.push(JSON.parse(line).cause) });
  const queue = await startScanQueue({ pool: { query }, isEmbedded: true }, log);
  onTestFinished(async () => {
    await queue.stop();
    await close();
    await database.drop();
    scratch.remove();
  });

  const handled = [];
  await queue.enqueue(1);
  await queue.work(async (scanId) => {
    handled.push(scanId);
    isLost = scanId === 1;
  });
  await eventually(() => expect(causes).toContain('Lost'));
  isLost = false;
  await queue.enqueue(2);
  queue.poll();
  await eventually(() => expect(handled).toEqual([1, 2]));
});
