import { afterAll, expect, onTestFinished, test } from 'vitest';
import { DAY } from '@/engine/base/duration';
import { buildCatalog } from '@/engine/catalog/build-catalog';
import { packSnapshot, readSnapshot } from '@/server/core/scans/snapshot';
import { changedAt, table, takenAt } from '@/test/records';
import { createScratch } from '@/test/scratch';
import { startStandIn, TOKEN } from '@/test/stand-in';
import { openSources } from './open-sources';
import { readSources } from './read-sources';

const scratch = createScratch();
afterAll(scratch.remove);

const [JANUARY, JUNE] = [Date.UTC(2024, 0, 9), Date.UTC(2024, 5, 9)];
const loaded = (name) => table(name, 'id', changedAt(JANUARY - DAY));
const read = async (...references) => (await readSources(await openSources(references, TOKEN))).store;
const timesOf = ({ takenAt: time, assets }) => [
  time,
  ...assets.map(({ lastChange }) => lastChange.observedAt),
];

const old = scratch.write('old.json', takenAt(JANUARY, loaded('a')));
const recent = scratch.write('recent.json', [...takenAt(JUNE, loaded('b')), ...takenAt(0, table('b'))]);
const undated = scratch.write('undated.json', loaded('c'));

test('an export is as of its latest observation, and of no time if it has none', async () => {
  expect([(await read(recent)).takenAt, (await read(undated)).takenAt]).toEqual([JUNE, null]);
});

test("mixed sources are as of the latest, while each load keeps its own source's time, in a snapshot too", async () => {
  const store = await read(old, recent, undated);
  const restored = buildCatalog(await readSnapshot({ name: 'snapshot', chunks: packSnapshot(store).pieces }));
  expect(timesOf(buildCatalog(store))).toEqual([JUNE, JANUARY, JUNE, null]);
  expect(timesOf(restored)).toEqual([JUNE, JANUARY, JUNE, null]);
});

test('a live DataHub is as of the time of reading', async () => {
  const standIn = await startStandIn(takenAt(JANUARY, loaded('a')));
  onTestFinished(standIn.stop);
  const start = Date.now();
  const [time, observedAt] = timesOf(buildCatalog(await read(standIn.url)));
  expect([time >= start, observedAt]).toEqual([true, time]);
});

test("dbt's artifacts are as of their check of freshness, however much later they were compiled", async () => {
  const versionOf = (kind) => `https://schemas.getdbt.com/dbt/${kind}.json`;
  const manifest = scratch.write('manifest.json', {
    metadata: { dbt_schema_version: versionOf('manifest/v12'), generated_at: '2024-06-09T00:00:00Z' },
    nodes: {},
    sources: { 'source.p.raw.a': { resource_type: 'source', name: 'a' } },
  });
  expect((await read(manifest)).takenAt).toBe(JUNE);
  const sources = scratch.write('sources.json', {
    metadata: { dbt_schema_version: versionOf('sources/v3'), generated_at: '2024-01-09T00:00:00' },
    results: [{ unique_id: 'source.p.raw.a', max_loaded_at: '2024-01-08T00:00:00+00:00' }],
  });
  expect(timesOf(buildCatalog(await read(manifest, sources)))).toEqual([JANUARY, JANUARY]);
});

test('a snapshot remembers what could not be read', async () => {
  const [status, schema] = table('d', 'id');
  const damaged = scratch.write('damaged.json', [status, { ...schema, aspect: { json: 1 } }, { table: 'e' }]);
  const snapshot = await readSnapshot({ name: 'snapshot', chunks: packSnapshot(await read(damaged)).pieces });
  expect(buildCatalog(snapshot)).toMatchObject({
    damage: [{ urn: status.entityUrn, loss: 'schema' }],
    lostRecords: 1,
  });
});
