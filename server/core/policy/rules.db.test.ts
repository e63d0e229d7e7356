import { expect, test } from 'vitest';
import { templatesFor } from '@/engine/rules/templates';
import { OWNED } from '@/test/faulty-records';
import { table } from '@/test/records';
import { useServices } from '@/test/services';
import { openCatalog } from '@/test/write-back';

const app = useServices();

const estate = () => [
  table('db.raw.patients', 'email #PII, diagnosis #PII', OWNED),
  table('db.marketing.list', 'segment #PII', {
    ...OWNED,
    from: { segment: 'db.raw.patients/diagnosis as COPY' },
  }),
];

test('a template is previewed, saved, found by the scan under the same id, and removed', async () => {
  const catalog = await openCatalog(app, 'a local catalog', estate());
  const [rule] = templatesFor(await app.api.policy.places(catalog));
  const preview = await app.api.rules.preview({ ...catalog, rule });
  expect(preview).toMatchObject({ state: 'broken', breaches: [{ asset: { name: 'list' } }] });
  expect((await app.api.rules.list(catalog)).rules).toEqual([]);

  await app.api.rules.save({ ...catalog, before: null, after: rule, reason: 'Article 9' });
  await catalog.settled();
  const findings = (await catalog.findings()).filter(({ detector }) => detector === 'forbidden-flow');
  expect(findings).toMatchObject([{ id: preview.breaches[0].id, severity: 'critical' }]);
  expect((await app.api.rules.list(catalog)).rules).toMatchObject([{ rule, state: 'broken' }]);
  expect(JSON.stringify(await app.api.audit.list(catalog))).toContain(`Added the rule “${rule.name}”`);

  const save = (before, after) => app.api.rules.save({ ...catalog, before, after });
  await expect(save(null, rule)).rejects.toThrow('Another rule has that name');
  await expect(save({ ...rule, severity: 'low' }, rule)).rejects.toThrow('since you opened it');
  await save(rule, null);
  expect((await app.api.rules.list(catalog)).rules).toEqual([]);
  await catalog.settled();
  expect((await catalog.findings()).find(({ id }) => id === findings[0].id).shelf).not.toBe('resolved');
});

test('describing a place settles a rule that could not be told', async () => {
  const catalog = await openCatalog(app, 'a local catalog', estate());
  const rule = { name: 'EU', data: ['user'], only: [{ region: 'eu' }] };
  const stateOf = async () => (await app.api.rules.preview({ ...catalog, rule })).state;
  expect(await stateOf()).toBe('cannot-tell');
  const after = { where: [{ platform: 'snowflake' }], region: 'Ireland' };
  await app.api.rules.declarePlace({ ...catalog, before: null, after });
  expect(await stateOf()).toBe('holds');
  await catalog.settled();
});
