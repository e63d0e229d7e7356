import { setTimeout as sleep } from 'node:timers/promises';
import { createTRPCClient, httpLink, type TRPCClient } from '@trpc/client';
import type { AppRouter } from '@/server/api/trpc/app-router';

export type Api = TRPCClient<AppRouter>;

const PAUSE_MS = 20;

export function apiAt(url: string): Api {
  return createTRPCClient<AppRouter>({
    links: [httpLink({ url: `${url}/api/trpc`, methodOverride: 'POST' })],
  });
}

export function recordsOf(table: string, aspects: Record<string, object>): object[] {
  const entityUrn = `urn:li:dataset:(urn:li:dataPlatform:snowflake,${table},PROD)`;
  return Object.entries(aspects).map(([aspectName, json]) => ({ entityUrn, aspectName, aspect: { json } }));
}

export async function upload(url: string, body: string | Blob, name = 'export.json'): Promise<string> {
  const reply = await fetch(`${url}/api/uploads?name=${name}`, { method: 'POST', body });
  return ((await reply.json()) as { id: string }).id;
}

/** Imports an export, and waits until it has been scanned. */
export async function importExport(url: string, body: string | Blob): Promise<string> {
  const catalogId = await apiAt(url).catalogs.import.mutate({
    name: 'Bench',
    uploadIds: [await upload(url, body)],
  });
  await untilScanned(apiAt(url));
  return catalogId;
}

export async function untilScanned(api: Api, pollMs = 400): Promise<void> {
  while (true) {
    const scans = (await api.catalogs.list.query()).map(({ latestScan }) => latestScan);
    const failed = scans.find((scan) => scan?.error);
    if (failed) throw new Error(`A scan failed: ${failed.error}`);
    if (scans.every((scan) => scan?.status === 'succeeded')) return;
    await sleep(pollMs);
  }
}

export interface Latency {
  median: number;
  p95: number;
  worst: number;
}

export function latencyOf(times: readonly number[]): Latency {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number): number => sorted[Math.ceil(sorted.length * share) - 1] ?? 0;
  return { median: at(0.5), p95: at(0.95), worst: at(1) };
}

export async function timed(call: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await call();
  return performance.now() - start;
}

/** Makes one call after another, with a short pause between. */
export async function timeInTurn(
  call: () => Promise<unknown>,
  goesOn: (calls: number) => boolean,
): Promise<Latency> {
  const times: number[] = [];
  while (goesOn(times.length)) {
    times.push(await timed(call));
    await sleep(PAUSE_MS);
  }
  return latencyOf(times);
}

export function describeLatency({ median, p95, worst }: Latency): string {
  const [a, b, c] = [median, p95, worst].map((ms) => ms.toFixed(0).padStart(5));
  return `median${a} ms, p95${b} ms, worst${c} ms`;
}
