import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createTRPCClient, httpLink } from '@trpc/client';
import { withConsole } from '@/scripts/with-console';
import type { AppRouter } from '@/server/trpc/app-router';

const FINDINGS = 200;
const IDLE_CALLS = 200;
const PAUSE_MS = 20;
const COLUMNS = ['email', 'phone', 'date_of_birth'];

function recordsOf(index: number): object[] {
  const entityUrn = `urn:li:dataset:(urn:li:dataPlatform:snowflake,dw.crm.customers_${index},PROD)`;
  const aspects = {
    schemaMetadata: { fields: [...COLUMNS, `own_${index}`].map((fieldPath) => ({ fieldPath })) },
    ownership: { owners: [{ owner: 'urn:li:corpGroup:crm' }] },
  };
  return Object.entries(aspects).map(([aspectName, json]) => ({ entityUrn, aspectName, aspect: { json } }));
}

/** How long the inbox takes to answer while a bulk approval is written and verified, beside an idle console. */
export function benchApprovals(scratch: string): Promise<void> {
  return withConsole(resolve('dist/cli.js'), join(scratch, 'approvals'), measureApprovals);
}

async function measureApprovals(url: string): Promise<void> {
  const api = createTRPCClient<AppRouter>({
    links: [httpLink({ url: `${url}/api/trpc`, methodOverride: 'POST' })],
  });
  const body = JSON.stringify(Array.from({ length: FINDINGS }, (_, index) => recordsOf(index)).flat());
  const upload = (await (await fetch(`${url}/api/uploads`, { method: 'POST', body })).json()) as {
    id: string;
  };
  const catalogId = await api.catalogs.import.mutate({ name: 'Bench', uploadIds: [upload.id] });
  while (!(await api.catalogs.list.query()).every(({ goodScan }) => goodScan)) await sleep(100);
  const { proposals } = await api.approvals.queue.query({ catalogId, detector: 'pii-regression' });

  const timeInbox = async (goesOn: (calls: number) => boolean): Promise<string> => {
    const times: number[] = [];
    while (goesOn(times.length)) {
      const start = performance.now();
      await api.findings.list.query({ catalogId });
      times.push(performance.now() - start);
      await sleep(PAUSE_MS);
    }
    times.sort((a, b) => a - b);
    const at = (share: number): string =>
      (times[Math.ceil(times.length * share) - 1] ?? 0).toFixed(0).padStart(5);
    return `median${at(0.5)} ms, p95${at(0.95)} ms, worst${at(1)} ms`;
  };

  console.log(
    `\nApproving ${proposals.length} findings of ${COLUMNS.length} columns each, on a local catalog`,
  );
  console.log(`  inbox, idle           ${await timeInbox((calls) => calls < IDLE_CALLS)}`);
  let isDone = false;
  const busy = timeInbox(() => !isDone);
  const start = performance.now();
  const items = proposals.map(({ id, basis, steps }) => ({
    ...{ id, basis },
    digests: steps.filter(({ isTicked }) => isTicked).map(({ digest }) => digest),
  }));
  await api.approvals.approve.mutate({ catalogId, items });
  const accepted = performance.now();
  while ((await api.approvals.progress.query({ catalogId })).isBusy) await sleep(500);
  isDone = true;
  const seconds = (end: number): string => ((end - start) / 1000).toFixed(1);
  console.log(`  inbox, while writing  ${await busy}`);
  const [record] = await api.approvals.trackRecord.query({ catalogId });
  console.log(
    `  Accepted after ${seconds(accepted)} s, and ${record?.verified} verified after ${seconds(performance.now())} s.`,
  );
}
