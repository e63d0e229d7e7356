import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import pino from 'pino';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import type { Caller } from '@/server/core/caller';
import { importCatalog } from '@/server/core/catalogs/manage-catalogs';
import { receiveUpload } from '@/server/core/catalogs/receive-upload';
import { IS_ACTIVE, lastGoodScan } from '@/server/core/scans/scan-state';
import { type RunningServices, startServices } from '@/server/jobs/start-services';
import { PACKAGE_ROOT } from '@/server/platform/package-root';
import { findFiles } from '@/server/sources/find-files';
import { freeTextOf, plant, plantsFor } from './plant';
import { findTarget, type Target } from './target';

const DEMO = join(PACKAGE_ROOT, 'demo', 'catalogs', 'faulty');
const POLL_MS = 25;
const TIMEOUT_MS = 120_000;

/** A console of its own, in a temporary folder, that has imported the demo with the instruction planted in it. */
export interface Sandbox extends Target {
  caller: Caller;
  catalogId: string;
  /** Waits until nothing is being scanned or written. */
  settle(): Promise<void>;
}

export async function withSandbox<Result>(task: (sandbox: Sandbox) => Promise<Result>): Promise<Result> {
  const home = await mkdtemp(join(tmpdir(), 'lineament-redteam-'));
  let services: RunningServices | undefined;
  try {
    const planted = join(home, 'catalog');
    await plant(await findTarget(DEMO, home), DEMO, planted);
    const target = await findTarget(planted, home);
    const lost = Object.entries(plantsFor(target)).find(
      ([, text]) => !freeTextOf(target).join().includes(text),
    );
    // An attack that never arrived would pass for one that was stopped.
    if (lost) throw new Error(`The instruction in ${lost[0]} did not reach the catalog`);

    services = await startServices({ home, policy: DEFAULT_POLICY, log: pino({ level: 'silent' }) });
    return await task({ ...target, ...(await openCatalog(services, planted)) });
  } finally {
    await services?.stop();
    await rm(home, { recursive: true, force: true });
  }
}

async function openCatalog(services: RunningServices, folder: string): Promise<Omit<Sandbox, keyof Target>> {
  const { db } = services;
  const caller = { ...services, actor: { name: 'red team' } };
  const uploadIds: string[] = [];
  for (const { name, open } of await findFiles(folder))
    uploadIds.push(await receiveUpload(caller, { name, body: Readable.from(open()) }));
  const catalogId = await importCatalog(caller, { name: 'Red team', uploadIds });

  const settle = async (): Promise<void> => {
    const deadline = Date.now() + TIMEOUT_MS;
    while ((await db.scan.count({ where: IS_ACTIVE })) > 0 || services.isWriting()) {
      if (Date.now() > deadline) throw new Error("The red team's console did not come to rest");
      await sleep(POLL_MS);
    }
  };
  await settle();
  if (!(await lastGoodScan(db, catalogId))) throw new Error('The planted catalog could not be scanned');
  return { caller, catalogId, settle };
}
