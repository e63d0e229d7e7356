import { expect, test } from 'vitest';
import { chart, table } from '@/test/records';
import { useServices } from '@/test/services';
import { shop } from '@/test/shop';

const harness = useServices();

async function mapOf(catalogId) {
  const { assets, dependencies } = await harness.api.graph.estate({ catalogId });
  return {
    named: (name) => assets.find((asset) => asset.name === name),
    flows: dependencies.map((ends) => ends.map((at) => assets[at].name).join(' > ')),
  };
}

test('the map holds each asset with its folder, its worst finding and its most sensitive class', async () => {
  const { named, flows } = await mapOf(await harness.importCatalog(shop()));
  expect(named('mailing')).toMatchObject({
    folder: ['dw', 'marts'],
    findings: { count: 1, severity: 'high' },
    dataClass: 'identifier',
  });
  expect(named('Recipients').dataClass).toBe('identifier');
  expect(flows).toEqual(expect.arrayContaining(['mailing > Recipients', 'costs > margins']));
});

test('what the scan could not see into counts as neither checked nor classified', async () => {
  const catalogId = await harness.importCatalog([
    ...table('prices', 'amount:number'),
    ...table('blank', null, { reads: ['outside'] }),
    ...chart('Prices by day', ['prices/amount']),
  ]);
  const { named } = await mapOf(catalogId);
  expect(named('prices').isClassified).toBe(true);
  expect(named('Prices by day')).toMatchObject({ isChecked: true, isClassified: true });
  for (const name of ['blank', 'outside'])
    expect(named(name)).toMatchObject({ isChecked: false, isClassified: false });

  await harness.services.db.uncheckedAssets.delete({ where: { catalogId } });
  expect((await mapOf(catalogId)).named('Prices by day')).toMatchObject({
    isChecked: false,
    isClassified: false,
  });
});
