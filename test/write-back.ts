import { expect, onTestFinished } from 'vitest';
import { applyPatch } from '@/engine/catalog/aspects/patch';
import { eventually } from './eventually';
import { startStandIn, TOKEN } from './stand-in';

export const TARGETS = ['a local catalog', 'DataHub v1.5.0', 'DataHub v1.7.0'];

function ingested(records) {
  const entities = new Map();
  for (const { entityUrn, aspectName, changeType, aspect } of records) {
    const aspects = entities.get(entityUrn) ?? entities.set(entityUrn, {}).get(entityUrn);
    if (changeType === 'PATCH') aspects[aspectName] = applyPatch(aspects[aspectName], aspect.json);
    else if (changeType === 'UPSERT' || !aspects[aspectName]) aspects[aspectName] = aspect.json;
  }
  return entities;
}

/**
 * A scanned catalog on one of the `TARGETS`, behind one interface. For a local catalog, `entities()` is what
 * DataHub would hold after ingesting its source and then its exported changes.
 */
export async function openCatalog(app, target, initial) {
  let records = JSON.parse(JSON.stringify(initial.flat(2)));
  const standIn = target.startsWith('DataHub')
    ? await startStandIn(records, { version: target.split(' ')[1] })
    : null;
  const catalogId = standIn
    ? await app.api.catalogs.connect({ name: 'Test', url: standIn.url, token: TOKEN })
    : await app.importCatalog(records);
  onTestFinished(async () => {
    await catalog.settled();
    await app.api.catalogs.remove({ catalogId });
    await standIn?.stop();
  });

  const catalog = {
    catalogId,
    standIn,
    /** Waits until nothing is being written, and every scan that follows has ended. */
    settled: () =>
      eventually(async () => {
        const { db } = app.services;
        // Asked first too, since a query would take turns with the work that it waits for.
        expect(app.services.isWriting()).toBe(false);
        const state = await db.catalog.findUnique({
          where: { id: catalogId },
          include: { scans: true, approvals: true },
        });
        // It has been removed.
        if (!state) return;
        expect(state.approvals.filter(({ status }) => status === 'pending')).toEqual([]);
        expect(
          state.scans.filter(({ id, finishedAt }) => !finishedAt || app.services.queue.isRunning('scan', id)),
        ).toEqual([]);
        expect(state.scans.some(({ queuedAt }) => queuedAt >= state.changedAt)).toBe(true);
        expect(app.services.isWriting()).toBe(false);
      }),
    async entities() {
      if (standIn) return structuredClone(standIn.entities);
      return ingested([...records, ...JSON.parse(await app.api.approvals.exportChanges({ catalogId }))]);
    },
    async aspects(urn) {
      return (await catalog.entities()).get(urn);
    },
    async ofType(type) {
      return [...(await catalog.entities())]
        .filter(([urn]) => urn.startsWith(`urn:li:${type}:`))
        .map(([, one]) => one);
    },
    /** Somebody else changes the source, and it is scanned again. */
    async ingest(more) {
      records = [...records, ...JSON.parse(JSON.stringify(more.flat(2)))];
      standIn?.ingest(JSON.parse(JSON.stringify(more.flat(2))));
      await app.rescan(catalogId, standIn ? undefined : records);
      await catalog.settled();
    },
    findings: (filter) => app.findings(catalogId, filter),
    async preview(detector, choices = {}, index = 0) {
      const { id } = (await catalog.findings({ detector: [detector] }))[index];
      return app.api.approvals.preview({ catalogId, id, ...choices });
    },
    async approve(...items) {
      const results = await app.api.approvals.approve({ catalogId, items });
      await catalog.settled();
      return results;
    },
    async undo(approvalId) {
      await app.api.approvals.undo({ catalogId, approvalId });
      await catalog.settled();
    },
    async approvals() {
      return (await app.api.approvals.list({ catalogId })).approvals.reverse();
    },
    async editPolicy(changes) {
      const { policy, version } = await app.api.policy.get({ catalogId });
      await app.api.policy.save({ catalogId, version, draft: { ...policy, ...changes } });
      await catalog.settled();
    },
  };
  await catalog.settled();
  return catalog;
}
