import { LineamentError } from '@/engine/base/errors';
import { count } from '@/engine/base/prose';
import { printable } from '@/engine/base/untrusted-text';
import { lineageCoverage } from '@/engine/catalog/graph/lineage-coverage';
import { type Check, coverageCheck, type Diagnosis, diagnose } from '@/server/sources/datahub/diagnose';
import { isUrl } from '@/server/sources/open-sources';
import { loadCatalog } from '../load';
import { EXIT, type Outcome } from '../outcome';
import { jsonReport } from '../reporters/json';
import { withProgressBar } from '../terminal';

export interface DoctorOptions {
  from: string[];
  format: 'text' | 'json';
}

const MARKS: Record<Check['status'], string> = {
  ok: 'ok',
  warning: 'warn',
  failed: 'FAIL',
  'not-checked': '-',
};

export async function runDoctor({ from, format }: DoctorOptions): Promise<Outcome> {
  const files = from.filter((reference) => !isUrl(reference));
  const sources: (Diagnosis & { source: string })[] = [];
  for (const url of from.filter(isUrl)) {
    const connection = { url, token: process.env.DATAHUB_GMS_TOKEN };
    const diagnosis = await withProgressBar((onProgress) => diagnose(connection, { onProgress }));
    sources.push({ source: url.replace(/\/\/[^/]*@/, '//'), ...diagnosis });
  }
  if (files.length > 0) sources.push({ source: files.join(', '), ...(await diagnoseFiles(files)) });

  const ok = sources.every((source) => source.ok);
  const lines = sources.flatMap(({ source, checks, jobs }) => [
    source,
    ...checks.map(({ name, status, message }) => `  ${MARKS[status].padEnd(6)}${name.padEnd(12)}${message}`),
    ...(jobs.length > 0 ? ['  What this token can do:'] : []),
    ...jobs.map(
      ({ name, status, reason }) => `  ${MARKS[status].padEnd(6)}${name}${reason ? `. ${reason}` : ''}`,
    ),
  ]);
  return {
    output: format === 'json' ? jsonReport({ ok, sources }) : lines.map((line) => `${printable(line)}\n`),
    exitCode: ok ? EXIT.ok : EXIT.couldNotRun,
  };
}

async function diagnoseFiles(files: string[]): Promise<Diagnosis> {
  try {
    const { catalog, malformed } = await loadCatalog(files);
    const coverage = lineageCoverage(catalog);
    const contents: Check = {
      name: 'file',
      status: malformed.count > 0 ? 'warning' : 'ok',
      message: `${count(catalog.size.datasets, 'dataset')}, ${count(catalog.size.columns, 'column')}, ${count(malformed.count, 'malformed record')}.`,
    };
    return {
      ok: true,
      problem: null,
      checks: [contents, coverageCheck(coverage)],
      jobs: [],
      coverage,
      webAddress: null,
    };
  } catch (error) {
    if (!(error instanceof LineamentError)) throw error;
    const checks: Check[] = [{ name: 'file', status: 'failed', message: error.message }];
    return { ok: false, problem: error.code, checks, jobs: [], coverage: null, webAddress: null };
  }
}
