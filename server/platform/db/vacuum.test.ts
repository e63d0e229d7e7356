import { afterAll, expect, onTestFinished, test } from 'vitest';
import { createScratch } from '@/test/scratch';
import { connect } from './connect';
import { vacuum } from './vacuum';

const scratch = createScratch();
afterAll(scratch.remove);

test('a large table is vacuumed, and analyzed but for its JSON', async () => {
  const { pool, close } = await connect(scratch.folder, undefined);
  onTestFinished(close);
  await pool.query(`
    CREATE TABLE "Large" AS SELECT n AS "Number", n AS gone, to_jsonb(repeat('x', 200)) AS body FROM generate_series(1, 9000) n;
    CREATE TABLE small AS SELECT 1 AS n;
    ALTER TABLE "Large" DROP gone;
    DELETE FROM "Large" WHERE "Number" > 90`);
  const size = async () =>
    Number((await pool.query(`SELECT pg_relation_size('"Large"') AS size`)).rows[0].size);
  const before = await size();

  await vacuum(pool);
  expect(await size()).toBeLessThan(before / 10);
  const { rows } = await pool.query(`SELECT tablename, attname FROM pg_stats WHERE schemaname = 'public'`);
  expect(rows).toEqual([{ tablename: 'Large', attname: 'Number' }]);
});
