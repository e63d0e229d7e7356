import { count } from '@/engine/base/prose';
import { printable } from '@/engine/base/untrusted-text';
import { indexByUrn, placeName } from '@/engine/catalog/place-name';
import { type LineageReport, lineageReport } from '@/engine/reports/lineage-report';
import { loadCatalog } from '../load';
import { loadPolicy } from '../load-policy';
import { EXIT, type Outcome } from '../outcome';
import { jsonReport } from '../reporters/json';

export interface LineageOptions {
  from: string[];
  policy?: string;
  format: 'text' | 'json';
}

export async function runLineage({ from, policy, format }: LineageOptions): Promise<Outcome> {
  // No setting changes lineage, but a script that passes one policy to every command should hear of a bad one.
  await loadPolicy(policy);
  const { catalog, malformed } = await loadCatalog(from, { isLineageOnly: true });
  const report = lineageReport(catalog);
  return {
    output: format === 'json' ? jsonReport({ malformed, ...report }) : lineageText(report),
    exitCode: EXIT.ok,
  };
}

function* lineageText({ edges, dependencies, dangling, unparsed, assets }: LineageReport): Iterable<string> {
  const byUrn = indexByUrn(assets);
  const hop = ({ from, to }: LineageReport['dependencies'][number]): string =>
    printable(`${placeName(from, byUrn)} → ${placeName(to, byUrn)}`);

  const totals = [
    count(edges.length, 'column edge'),
    count(dependencies.length, 'table-level link'),
    count(dangling.length, 'dangling edge'),
    count(unparsed.length, 'blind spot'),
  ];
  yield `${totals.join(', ')}.\n`;
  if (unparsed.length > 0) yield '\nBlind spots in SQL\n';
  for (const { asset, reason } of unparsed)
    yield `  ${printable(`${placeName({ asset, column: null }, byUrn)}: ${reason}`)}\n`;
  if (edges.length > 0) yield '\nColumn edges\n';
  for (const edge of edges)
    yield `  ${hop(edge)}  [${printable([edge.kind, edge.expression].filter(Boolean).join(': '))}]\n`;
  if (dependencies.length > 0) yield '\nTable-level links\n';
  for (const dependency of dependencies) yield `  ${hop(dependency)}\n`;
  if (dangling.length > 0) yield '\nDangling edges, which name a column that its schema lacks\n';
  for (const edge of dangling) yield `  ${hop(edge)}\n`;
}
