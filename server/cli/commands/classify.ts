import { groupBy } from '@/engine/base/collections';
import { count, listOf } from '@/engine/base/prose';
import { printable } from '@/engine/base/untrusted-text';
import { resolveAsset } from '@/engine/catalog/graph/resolve-asset';
import { indexByUrn, placeName } from '@/engine/catalog/place-name';
import { type ClassifyReport, classifyCsv, classifyReport } from '@/engine/reports/classify-report';
import { loadCatalogAndPolicy } from '../load';
import { EXIT, type Outcome } from '../outcome';
import { jsonReport } from '../reporters/json';
import { warn } from '../terminal';

export interface ClassifyOptions {
  from: string[];
  asset?: string;
  policy?: string;
  format: keyof typeof REPORTERS;
}

const REPORTERS = { text: classifyText, json: jsonReport, csv: classifyTable };

export async function runClassify(options: ClassifyOptions): Promise<Outcome> {
  const { catalog, policy } = await loadCatalogAndPolicy(options, { isLineageOnly: true });
  const only = options.asset === undefined ? undefined : resolveAsset(catalog, options.asset);
  return { output: REPORTERS[options.format](classifyReport(catalog, policy, only)), exitCode: EXIT.ok };
}

function classifyTable(report: ClassifyReport): string[] {
  // A table has no place for these, and they must not pass for clean.
  for (const { reason } of report.notChecked) warn(`Not checked: ${reason}`);
  return [classifyCsv(report)];
}

function classifyText({ columns, notChecked, assets }: ClassifyReport): string[] {
  const byUrn = indexByUrn(assets);
  const nameOf = (asset: string): string => placeName({ asset, column: null }, byUrn);
  const tables = groupBy(columns, ({ asset }) => asset);
  const special = columns.filter(({ isSpecial }) => isSpecial).length;
  const headline =
    columns.length === 0
      ? `No personal data was found${notChecked.length > 0 ? ', but not everything could be checked' : ''}.`
      : `${count(columns.length, 'column')} of personal data in ${count(tables.size, 'table')}, ${special} of them in a special category.`;
  const lines = [...tables].flatMap(([asset, own]) => {
    const width = Math.max(...own.map(({ column }) => column?.length ?? 0));
    const rows = own.map(({ column, category, holds, isSpecial, labelState }) => {
      const marks = [isSpecial && 'special', labelState === 'missing' && 'label missing'].filter(Boolean);
      return `  ${column?.padEnd(width)}  ${holds} (${[category, ...marks].join(', ')})`;
    });
    return ['', nameOf(asset), ...rows];
  });
  const unread = [
    ...groupBy(
      columns.filter(({ use }) => use === 'unread'),
      ({ asset }) => asset,
    ),
  ].map(([asset, own]) => `  ${nameOf(asset)}: ${own.map(({ column }) => column).join(', ')}`);
  if (unread.length > 0)
    lines.push('', 'No query in the last month, and no reader in the lineage', ...unread);
  const gaps = notChecked.map(
    ({ reason, assets: urns }) => `  ${reason}${urns.length > 0 ? ` (${listOf(urns.map(nameOf))})` : ''}`,
  );
  return [headline, ...lines, ...(gaps.length > 0 ? ['', 'Not checked', ...gaps] : [])].map(
    (line) => `${printable(line)}\n`,
  );
}
