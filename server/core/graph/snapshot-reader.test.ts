import { expect, test } from 'vitest';
import { packSnapshot, readSnapshot } from '@/server/core/scans/snapshot';
import { aspects, storeOf, table, takenAt, urn } from '@/test/records';
import { SnapshotReader } from './snapshot-reader';

const description = 'Long enough for the snapshot to have several pieces. '.repeat(4000);
const NAMES = Array.from({ length: 20 }, (_, at) => `dw.crm.people_${at}`);

function snapshotOf(owner) {
  const tables = NAMES.map((name, at) => table(name, 'email', { description, owners: [at ? 'ann' : owner] }));
  const damaged = [...aspects(urn(NAMES[3]), { globalTags: { tags: 1 } }), {}];
  const records = [
    ...takenAt(Date.UTC(2026, 0, 1), tables),
    ...damaged.map((one) => ({ ...one, isMalformed: true })),
  ];
  return { name: 'snapshot', chunks: packSnapshot(storeOf(records)).pieces };
}

async function expectAsWhole(reader, snapshot) {
  const [store, whole] = [await reader.read(snapshot), await readSnapshot(snapshot)];
  expect([store, ...store.entities.keys()]).toEqual([whole, ...whole.entities.keys()]);
  expect([store.takenAt, store.lostRecords, store.unreadable.size]).toEqual([Date.UTC(2026, 0, 1), 1, 1]);
  return store;
}

test('only a piece that has changed is unpacked, and what a caller writes is not remembered', async () => {
  const reader = new SnapshotReader();
  const before = await expectAsWhole(reader, snapshotOf('ann'));
  before.removeAspect(urn(NAMES.at(-1)), 'ownership');
  const after = await expectAsWhole(reader, snapshotOf('bo'));
  const isShared = (name) => after.get(urn(name)).schemaMetadata === before.get(urn(name)).schemaMetadata;
  expect([NAMES[0], NAMES.at(-1)].map(isShared)).toEqual([false, true]);
});

test('a snapshot whose chunks are cut anywhere is read whole', async () => {
  const bytes = Buffer.concat(snapshotOf('ann').chunks);
  await expectAsWhole(new SnapshotReader(), {
    name: 'snapshot',
    chunks: [bytes.subarray(0, 500), bytes.subarray(500)],
  });
});
