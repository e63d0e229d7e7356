import { Readable } from 'node:stream';
import pino from 'pino';
import { afterAll, beforeAll, expect, vi } from 'vitest';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { createDatabase } from '@/scripts/create-database';
import { LOCAL_USER } from '@/server/caller';
import { receiveUpload } from '@/server/catalogs/receive-upload';
import { startServices } from '@/server/services';
import { appRouter } from '@/server/trpc/app-router';
import { createScratch } from './scratch';

/** The console's real services for one test file, driven through its API. */
export function useServices() {
  const scratch = createScratch();
  const logged = [];
  let database = null;

  const harness = {
    services: null,
    api: null,
    async start() {
      const log = pino({ level: 'warn' }, { write: (line) => logged.push(line) });
      harness.services = await startServices({
        home: scratch.folder,
        databaseUrl: database.url,
        policy: DEFAULT_POLICY,
        log,
        writePatience: { pollMs: 5, readBackMs: 3_000, definitionMs: 3_000, backoffMs: 5 },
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
    /** The catalog, once its scan has come to one of these states. */
    waitForScan(catalogId, states = ['succeeded', 'failed', 'cancelled']) {
      const check = async () => {
        const latest = { where: { catalogId }, orderBy: { id: 'desc' }, select: { status: true } };
        expect(states).toContain((await harness.services.db.scan.findFirst(latest)).status);
        const catalog = (await harness.api.catalogs.list()).find(({ id }) => id === catalogId);
        expect(states).toContain(catalog.latestScan.status);
        return catalog;
      };
      return vi.waitFor(check, { timeout: 40_000, interval: 40 });
    },
    async importCatalog(content) {
      const catalogId = await harness.api.catalogs.import({
        name: 'Test',
        uploadIds: [await harness.upload(content)],
      });
      await harness.waitForScan(catalogId);
      return catalogId;
    },
    async rescan(catalogId, content) {
      await harness.api.catalogs.rescan({
        catalogId,
        uploadIds: content === undefined ? undefined : [await harness.upload(content)],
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
