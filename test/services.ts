import { Readable } from 'node:stream';
import pino from 'pino';
import { afterAll, beforeAll, expect } from 'vitest';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { createDatabase } from '@/scripts/create-database';
import { appRouter } from '@/server/api/trpc/app-router';
import { receiveUpload } from '@/server/core/catalogs/receive-upload';
import { startServices } from '@/server/jobs/start-services';
import { LOCAL_USER, personActor } from '@/server/platform/actors';
import { eventually } from './eventually';
import { createScratch } from './scratch';

/** The console's real services for one test file, driven through its API. */
export function useServices(settings = {}) {
  const scratch = createScratch();
  const logged = [];
  let database = null;

  const harness = {
    services: null,
    api: null,
    logged,
    databaseUrl: () => database.url,
    async start() {
      const log = pino({ level: 'warn' }, { write: (line) => logged.push(line) });
      harness.services = await startServices({
        home: scratch.folder,
        databaseUrl: database.url,
        policy: DEFAULT_POLICY,
        log,
        writeTimeouts: { pollMs: 5, readBackMs: 3_000, definitionMs: 3_000, backoffMs: 5 },
        ...settings,
      });
      harness.api = appRouter.createCaller({
        ...harness.services,
        actor: { ...LOCAL_USER, name: 'tester' },
        consoleUrl: 'http://127.0.0.1:4747',
      });
    },
    upload(content, name = 'export.json') {
      const body = Readable.from([
        Buffer.from(typeof content === 'string' ? content : JSON.stringify(content.flat())),
      ]);
      return receiveUpload(harness.services, { name, body });
    },
    /** The catalog, once its latest scan has ended and has tidied up after itself. */
    waitForScan(catalogId) {
      return eventually(async () => {
        const { db, queue } = harness.services;
        const { id, finishedAt } = await db.scan.findFirst({
          where: { catalogId },
          orderBy: { id: 'desc' },
          select: { id: true, finishedAt: true },
        });
        expect([finishedAt, queue.isRunning('scan', id)]).toEqual([expect.any(Date), false]);
        const catalog = (await harness.api.catalogs.list()).find((one) => one.id === catalogId);
        expect(catalog.latestScan.id).toBe(id);
        return catalog;
      });
    },
    async importCatalog(content) {
      const catalogId = await harness.api.catalogs.import({
        name: 'Test',
        uploadIds: [await harness.upload(content)],
      });
      await harness.waitForScan(catalogId);
      return catalogId;
    },
    async rescan(catalogId, content, { acceptLoss = content !== undefined } = {}) {
      await harness.api.catalogs.rescan({
        catalogId,
        uploadIds: content === undefined ? undefined : [await harness.upload(content)],
        acceptLoss,
      });
      return harness.waitForScan(catalogId);
    },
    async findings(catalogId, filter = {}) {
      return (await harness.api.findings.list({ catalogId, status: [], ...filter })).items;
    },
  };

  beforeAll(async () => {
    database = await createDatabase();
    await harness.start();
  });
  afterAll(async () => {
    await harness.services.stop();
    await database.drop();
    scratch.remove();
    expect(logged).toEqual([]);
  });
  return harness;
}

/** The API as a member would reach it, with the role that they have at each call. */
export function apiAs({ services }, { id }) {
  return appRouter.createCaller(async () => ({
    ...services,
    actor: personActor(await services.db.user.findUnique({ where: { id } })),
  }));
}
