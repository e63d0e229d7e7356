import { join } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { findingId } from '@/engine/findings/finding-id';
import { SCALE } from '@/engine/findings/scale';
import { ticked } from '@/test/approving';
import { eventually } from '@/test/eventually';
import { OWNED } from '@/test/faulty-records';
import { openFolder, unpackFolder } from '@/test/fixtures/data-folders';
import { chart, table, tags, urn } from '@/test/records';
import { createScratch } from '@/test/scratch';
import { useServices } from '@/test/services';
import { days, shardName, shards } from '@/test/shards';
import { openCatalog } from '@/test/write-back';

const app = useServices();
const scratch = createScratch();
afterAll(scratch.remove);

const statusesOf = async (catalogId) =>
  (await app.findings(catalogId)).map(({ detector, shelf }) => `${detector} ${shelf}`).sort();

describe('date shards', () => {
  test('stay in the backlog as they come and expire, and resolve once labelled', async () => {
    const catalogId = await app.importCatalog(shards(0, 0));
    await app.api.findings.accept({ catalogId, ids: null });
    for (const [from, to] of [
      [1, 1],
      [1, 3],
      [2, 4],
    ]) {
      await app.rescan(catalogId, shards(from, to));
      expect(await statusesOf(catalogId)).toEqual(['ownership-gap backlog', 'pii-regression backlog']);
    }
    await app.rescan(catalogId, shards(3, 5, 'id, email #PII'));
    expect(await statusesOf(catalogId)).toEqual(['ownership-gap backlog', 'pii-regression resolved']);
  });

  test.each([
    ['dismissed', (selection) => app.api.findings.dismiss({ ...selection, reason: 'Masked' })],
    ['backlog', (selection) => app.api.findings.accept(selection)],
  ])(
    'that were stored one by one become one finding, which is %s if one of them was',
    async (shelf, decide) => {
      const { db } = app.services;
      const catalogId = await app.importCatalog(shards(0, 0));
      const row = await db.finding.findFirst({ where: { catalogId, detector: 'pii-regression' } });
      const stored = days(1, 2).map((day) => urn(shardName(day)));
      const ids = stored.map((asset) => findingId('pii-regression', [asset]));
      await db.finding.createMany({
        data: stored.map((asset, at) => ({
          ...row,
          id: ids[at],
          asset,
          subjects: [asset],
          memory: undefined,
          dismissal: undefined,
          known: undefined,
        })),
      });
      await db.finding.updateMany({ where: { catalogId }, data: { aliasIds: [], firstSeverity: null } });
      await decide({ catalogId, ids: [ids[0]] });
      const on = { kind: 'finding', id: ids[1] };
      await app.api.comments.add({ catalogId, on, text: 'Asked the team' });
      await app.api.findings.assign({ catalogId, ids: [ids[1]], assigneeId: 'local' });

      await app.rescan(catalogId, shards(2, 4));
      expect(await statusesOf(catalogId)).toEqual(['ownership-gap open', `pii-regression ${shelf}`]);
      expect(await app.api.findings.get({ catalogId, id: ids[1] })).toMatchObject({
        shelf,
        assigneeId: 'local',
      });
      expect(await app.api.comments.list({ catalogId, on })).toMatchObject([{ text: 'Asked the team' }]);
    },
  );
});

describe('a new rating', () => {
  const people = table('dw.hr.people', 'employee_id, ssn', OWNED);
  const risen = [people, chart('Staff', ['dw.hr.people/ssn'], OWNED)];

  test.each([
    ['dismissed', (catalogId, id) => app.api.findings.dismiss({ catalogId, ids: [id], reason: 'Masked' })],
    ['backlog', (catalogId, id) => app.api.findings.accept({ catalogId, ids: [id] })],
    [
      'dismissed',
      async (catalogId, id) => {
        const { policy, version } = await app.api.policy.get({ catalogId });
        const dismissals = [{ id, severity: 'medium', extent: ['ssn'], reason: 'From a file' }];
        await app.api.policy.save({ catalogId, version, draft: { ...policy, dismissals } });
      },
    ],
  ])('leaves a finding %s, and a later rise does not (%#)', async (shelf, decide) => {
    const { catalogId, settled } = await openCatalog(app, 'a local catalog', people);
    const [{ id }] = await app.findings(catalogId);
    await app.services.db.finding.updateMany({
      where: { catalogId },
      data: { severity: 'medium', firstSeverity: null },
    });
    await decide(catalogId, id);
    await settled();
    const stateAfter = async (records) => {
      await app.rescan(catalogId, records);
      return (await app.findings(catalogId)).map((one) => `${one.severity} ${one.shelf}`);
    };
    expect(await stateAfter(people)).toEqual([`high ${shelf}`]);
    expect(await stateAfter(risen)).toEqual(['critical open']);
    expect(await stateAfter(risen)).toEqual(['critical open']);
  });

  test('revives nothing in the data folder of 0.1.0', async () => {
    const home = join(scratch.folder, 'released');
    unpackFolder('0.1.0', home);
    const { api, services, stop } = await openFolder(home);
    onTestFinished(stop);
    const [, { id: catalogId }] = await api.catalogs.list();
    const where = { catalogId, detector: 'pii-regression' };
    const { id, severity } = await services.db.finding.findFirst({ where });
    // Its finding about labels was fixed. Here it was dismissed at a lower rating instead.
    await services.db.finding.updateMany({ where, data: { status: 'open', severity: 'low' } });
    await api.findings.dismiss({ catalogId, ids: [id], reason: 'Rated low then' });
    const exported = async () =>
      parse(await api.policy.export({ catalogId })).dismissals.find((one) => one.id === id);
    expect(await exported()).not.toHaveProperty('scale');

    const { approvals } = await api.approvals.list({ catalogId });
    await api.approvals.undo({ catalogId, approvalId: approvals.at(-1).id });
    await eventually(async () => expect(await exported()).toMatchObject({ severity, scale: SCALE }));
    expect(await api.findings.get({ catalogId, id })).toMatchObject({ shelf: 'dismissed' });
  });
});

test('a dismissal that expires while the policy hides its finding leaves it set aside', async () => {
  const catalog = await openCatalog(app, 'a local catalog', table('dw.hr.people', 'ssn', OWNED));
  const { catalogId } = catalog;
  const [{ id }] = await app.findings(catalogId);
  await app.api.findings.dismiss({ catalogId, ids: [id], reason: 'Masked' });
  await catalog.editPolicy({ scope: { exclude: ['dw.hr.people'] } });
  await catalog.settled();
  await app.services.db.finding.updateMany({ where: { catalogId }, data: { dismissedUntil: new Date(0) } });

  const { shelf, dismissal, history } = await app.api.findings.get({ catalogId, id });
  expect(shelf).toBe('dismissed');
  expect(dismissal).toMatchObject({ cause: 'scope', by: 'the policy', until: null });
  expect(history[0]).toMatchObject({ kind: 'expired', note: 'The policy still sets it aside.' });

  await catalog.editPolicy({ scope: { exclude: [] } });
  await catalog.settled();
  expect(await statusesOf(catalogId)).toEqual(['pii-regression open']);
});

test('labels that disagree are removed by no approval', async () => {
  const catalog = await openCatalog(app, 'a local catalog', [
    table('dw.crm.notes', 'x1', {
      ...OWNED,
      editableSchemaMetadata: { editableSchemaFieldInfo: [{ fieldPath: 'x1', globalTags: tags(['PII']) }] },
    }),
    table('dw.marts.notes', 'x1', { ...OWNED, from: { x1: 'dw.crm.notes/x1' } }),
  ]);
  const [offered] = (await app.api.approvals.queue(catalog)).proposals;
  expect(offered).toMatchObject({ fix: 'unlabel', summary: expect.stringMatching(/^Decide whether/) });
  expect(offered.steps.filter(({ isTicked }) => isTicked)).toEqual([]);

  const choices = { labels: 'unlabel', group: offered.groups[0].key };
  const removal = await catalog.preview('pii-regression', choices);
  await expect(catalog.approve(ticked(removal, undefined, choices))).rejects.toThrow(
    'does not remove a label',
  );
  expect(await catalog.approve(ticked(removal))).toMatchObject([{ outcome: 'changed' }]);

  await catalog.approve(ticked(offered, ({ role }) => role === 'fix'));
  expect(await statusesOf(catalog.catalogId)).toEqual(['pii-regression resolved']);
  expect(JSON.stringify(await catalog.aspects(urn('dw.crm.notes')))).toContain('urn:li:tag:PII');
});
