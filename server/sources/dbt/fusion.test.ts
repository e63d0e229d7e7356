import { afterAll, expect, test } from 'vitest';
import { artifactsOf } from '@/test/dbt';
import { createScratch } from '@/test/scratch';
import { catalogOfStore } from '@/test/sql';
import { openSources } from '../open-sources';
import { readSources } from '../read-sources';

const scratch = createScratch();
afterAll(scratch.remove);

/** As Fusion writes it: its own version, a null `meta`, and perhaps no code. */
async function readFusion(name, node) {
  const { manifest } = artifactsOf({
    sources: { loans: 'id' },
    models: { book: 'select id from {loans}' },
    nodes: { book: { config: { meta: null }, raw_code: '--placeholder--', ...node } },
  });
  manifest.metadata.dbt_schema_version = 'https://schemas.getdbt.com/dbt/manifest/v20.json';
  return (await readSources(await openSources([scratch.write(name, manifest)], undefined))).store;
}

test("Fusion's v20 manifest gives column lineage", async () => {
  const { edges } = catalogOfStore(await readFusion('compiled.json', {}));
  expect(edges).toMatchObject([{ from: { name: 'id' }, to: { name: 'id', asset: { name: 'book' } } }]);
});

test('a model with no code at all is uncompiled, and its checksum shows an edit', async () => {
  const [before, after] = await Promise.all(
    ['a1', 'b2'].map((checksum) =>
      readFusion(`${checksum}.json`, { compiled_code: null, checksum: { checksum } }),
    ),
  );
  const [{ asset, reason }] = catalogOfStore(before).unparsed;
  expect(reason).toContain('dbt compile');
  expect(after.get(asset.urn).viewProperties).not.toEqual(before.get(asset.urn).viewProperties);
});
