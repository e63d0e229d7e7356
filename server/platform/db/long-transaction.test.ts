import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { createScratch } from '@/test/scratch';
import { openDatabase } from './database';
import { longTransactionOf } from './long-transaction';

const scratch = createScratch();
let database = null;
let db = null;
let longTransaction = null;

beforeAll(async () => {
  database = await openDatabase(scratch.folder, undefined);
  ({ db } = database);
  longTransaction = longTransactionOf(database);
});
afterAll(async () => {
  await database.close();
  scratch.remove();
});
beforeEach(async () => {
  await db.blob.deleteMany();
  await db.blob.createMany({ data: ['changed', 'removed'].map((id) => ({ id, name: 'before' })) });
});

const BEFORE = ['changed before', 'removed before'];
const AFTER = ['added after', 'changed after'];

const namesIn = async (client) =>
  (await client.blob.findMany({ orderBy: { id: 'asc' } })).map(({ id, name }) => `${id} ${name}`);

async function change(tx) {
  await tx.blob.create({ data: { id: 'added', name: 'after' } });
  await tx.blob.update({ where: { id: 'changed' }, data: { name: 'after' } });
  await tx.blob.delete({ where: { id: 'removed' } });
}

/** Keeps the transaction at work until the read is answered, so one that waited for its end would never be. */
async function meanwhile(tx, read) {
  let isAnswered = false;
  const answer = read.finally(() => {
    isAnswered = true;
  });
  while (!isAnswered) await Promise.all([tx.blob.count(), tx.blob.count()]);
  return answer;
}

test('readers are answered while it runs, and see none of its changes until they see all', async () => {
  await longTransaction(async (tx) => {
    await change(tx);
    expect(await meanwhile(tx, namesIn(db))).toEqual(BEFORE);
    expect(await namesIn(tx)).toEqual(AFTER);
    expect(await meanwhile(tx, Promise.all([namesIn(db), namesIn(db)]))).toEqual([BEFORE, BEFORE]);
  });
  expect(await namesIn(db)).toEqual(AFTER);
});

test('a failure undoes all of it, and none of what others wrote', async () => {
  let writes = null;
  const failing = longTransaction(async (tx) => {
    await change(tx);
    writes = Promise.all([
      db.blob.create({ data: { id: 'one', name: 'other' } }),
      db.$queryRaw`WITH made AS (INSERT INTO "Blob" (id, name) VALUES ('two', 'other') RETURNING id) SELECT id FROM made`,
    ]);
    await meanwhile(tx, namesIn(db));
    await meanwhile(tx, namesIn(db));
    await tx.$executeRaw`SELECT 1 / 0`;
  });
  await expect(failing).rejects.toThrow('division by zero');
  await writes;
  expect(await namesIn(db)).toEqual(['changed before', 'one other', 'removed before', 'two other']);
});

test('a read that locks waits for its end, and one that fails harms neither it nor later reads', async () => {
  let outcomes = null;
  await longTransaction(async (tx) => {
    await change(tx);
    outcomes = Promise.allSettled([
      db.$queryRaw`SELECT name FROM "Blob" WHERE id = 'changed' FOR SHARE`,
      db.$queryRaw`SELECT name::int FROM "Blob"`,
      db.$queryRaw`SELECT FROM "Nothing"`,
    ]);
    expect(await meanwhile(tx, namesIn(db))).toEqual(BEFORE);
    expect(await meanwhile(tx, namesIn(db))).toEqual(BEFORE);
  });
  const [locking, miscast, misnamed] = await outcomes;
  expect(locking.value).toEqual([{ name: 'after' }]);
  expect(miscast.reason.message).toContain('invalid input syntax');
  expect(misnamed.reason.message).toContain('does not exist');
  expect(await namesIn(db)).toEqual(AFTER);
});

test.each([`'; DELETE FROM "Blob"; --`, "\\' \\\\ %s %1$L 100% $1 $$", 'NULL', '{a,"b"}', 'é😀\n', ''])(
  'a read is given the value %j as it is at any other time',
  async (text) => {
    const read = async () => db.$queryRaw`
      SELECT ${text}::text AS text, ${[text, null, 'b']}::text[] AS texts, ${[]}::int[] AS nothing, ${null}::int AS absent,
        ${JSON.stringify({ text })}::jsonb AS json, ${new Date(0)}::timestamptz AS time, NOT ${true} AS flag,
        2 - ${-7} AS difference, '$1 50%' AS quoted, 7 % 4 AS rest, '\\x00ff'::bytea AS bytes
      LIMIT ${1}`;
    const usual = await read();
    expect(usual).toMatchObject([{ text, texts: [text, null, 'b'], difference: 9, quoted: '$1 50%' }]);
    expect(await longTransaction((tx) => meanwhile(tx, read()))).toEqual(usual);
  },
);
