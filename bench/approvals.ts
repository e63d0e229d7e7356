import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { withConsole } from '@/scripts/with-console';
import { apiAt, describeLatency, importExport, recordsOf, timeInTurn } from './console-client';

const FINDINGS = 200;
const IDLE_CALLS = 200;
const COLUMNS = ['email', 'phone', 'date_of_birth'];

function customersOf(index: number): object[] {
  return recordsOf(`dw.crm.customers_${index}`, {
    schemaMetadata: { fields: [...COLUMNS, `own_${index}`].map((fieldPath) => ({ fieldPath })) },
    ownership: { owners: [{ owner: 'urn:li:corpGroup:crm' }] },
  });
}

/** How long the inbox takes to answer while a bulk approval is written and verified, beside an idle console. */
export function benchApprovals(scratch: string): Promise<void> {
  return withConsole(resolve('dist/cli.js'), join(scratch, 'approvals'), measureApprovals);
}

async function measureApprovals(url: string): Promise<void> {
  const api = apiAt(url);
  const catalogId = await importExport(
    url,
    JSON.stringify(Array.from({ length: FINDINGS }, (_, index) => customersOf(index)).flat()),
  );
  const { proposals } = await api.approvals.queue.query({ catalogId, detector: 'pii-regression' });

  const timeInbox = async (goesOn: (calls: number) => boolean): Promise<string> =>
    describeLatency(await timeInTurn(() => api.findings.list.query({ catalogId }), goesOn));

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
  while ((await api.approvals.progress.query({ catalogId })).isBusy) await sleep(100);
  isDone = true;
  const seconds = (end: number): string => ((end - start) / 1000).toFixed(1);
  console.log(`  inbox, while writing  ${await busy}`);
  const [record] = await api.approvals.trackRecord.query({ catalogId });
  console.log(
    `  Accepted after ${seconds(accepted)} s, and ${record?.verified} verified after ${seconds(performance.now())} s.`,
  );
}
