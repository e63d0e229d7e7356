import { LineamentError } from '@/engine/base/errors';
import { createSummarizer } from '@/engine/catalog/asset-summary';
import { resolveAsset } from '@/engine/catalog/graph/resolve-asset';
import type { Catalog } from '@/engine/catalog/types';
import type { Finding } from '@/engine/findings/finding';
import type { Policy } from '@/engine/policy/policy';
import { isAtLeast, type Verdict } from '@/engine/risk/verdict';
import { isOverCap } from '@/engine/risk/warehouse/cost';
import { describeTable, type WarehouseTable } from '@/engine/risk/warehouse/describe-table';
import { namesOtherTable, subjectOf } from '@/engine/risk/warehouse/question';
import { scan } from '@/engine/scan/scan';
import { parseAddress } from '@/server/warehouse/address';
import { loadCatalogAndPolicy } from '../load';
import { EXIT, type Outcome } from '../outcome';
import { type Case, type Proof, proveCases } from '../prove-case';
import { jsonReport } from '../reporters/json';
import { proveText } from '../reporters/prove-text';
import { warn } from '../terminal';

export interface ProveOptions {
  from: string[];
  asset?: string;
  columns?: string[];
  person?: string;
  sensitive?: string;
  table?: string;
  warehouse?: string;
  counts?: string;
  dryRun?: boolean;
  k?: number;
  fix?: boolean;
  choose?: number;
  keep?: string[];
  confirm?: string[];
  out?: string;
  failOn?: Verdict;
  policy?: string;
  format: 'text' | 'json';
}

const OF_ONE_TABLE = [
  'columns',
  'person',
  'sensitive',
  'table',
  'counts',
  'choose',
  'keep',
  'confirm',
] as const;

export async function runProve(options: ProveOptions): Promise<Outcome> {
  const stray = options.asset === undefined && OF_ONE_TABLE.find((flag) => options[flag] !== undefined);
  if (stray) throw new LineamentError('bad-input', `--${stray} needs --asset.`);
  const address = options.warehouse && options.counts === undefined ? parseAddress(options.warehouse) : null;
  const wantsFix = Boolean(options.fix ?? options.out ?? options.choose);
  if (wantsFix && !address)
    throw new LineamentError('bad-input', 'Fixes are compared in the warehouse, so they need --warehouse.');

  const { catalog, policy: given } = await loadCatalogAndPolicy(options);
  const policy = { ...given, measure: { ...given.measure, k: options.k ?? given.measure.k } };
  const cases = casesOf(catalog, policy, options, address?.grammar);
  // These two go only with --asset, so there is one case.
  const [keep, confirm] = [options.keep, options.confirm].map(
    (lists) => cases[0] && namesIn(cases[0].subject.table, lists),
  );
  const results = await proveCases(cases, address, { ...options, keep, confirm, wantsFix, policy });

  const summarize = createSummarizer(catalog);
  const assets = results.flatMap(({ asset }) => catalog.byUrn.get(asset) ?? []).map(summarize);
  const report = { results, assets };
  // A dry run has done its job if it found no fault, unless a gate waits for a verdict.
  const isEstimated = ({ cost }: Proof): boolean =>
    cost !== undefined && !options.failOn && !(cost && isOverCap(cost));
  // With nowhere to count, printing the query is the job, unless a gate waits for a verdict.
  const isAttempt = address !== null || options.counts !== undefined || options.failOn !== undefined;
  const unmeasured = isAttempt ? results.filter((proof) => !proof.measured && !isEstimated(proof)) : [];
  for (const { title, reason } of unmeasured) warn(`lineament: ${title} was not measured. ${reason}`);
  const hasFailed = results.some(
    ({ risk, comparison }) =>
      (options.failOn && risk && isAtLeast(risk.verdict, options.failOn)) || comparison?.fixes.length === 0,
  );
  return {
    output: options.format === 'json' ? jsonReport(report) : proveText(results),
    exitCode: hasFailed ? EXIT.gateFailed : unmeasured.length > 0 ? EXIT.couldNotRun : EXIT.ok,
  };
}

function casesOf(
  catalog: Catalog,
  policy: Policy,
  options: ProveOptions,
  grammar: string | undefined,
): Case[] {
  const findings = scan({ catalog, policy }).findings.filter(({ measurable }) => measurable);
  const caseOf = (urn: string, finding: Finding | undefined): Case => {
    const table = describeTable({ catalog, policy }, urn);
    if (!table) throw new LineamentError('bad-input', `${urn} is not a table.`);
    const named = namesIn(table, options.columns);
    const suggested = table.columns
      .filter(({ family, name }) => family && name !== options.sensitive)
      .map(({ name }) => name);
    const columns =
      named ?? finding?.measurable?.columns.filter((name) => name !== options.sensitive) ?? suggested;
    const ownPerson = table.person && !columns.includes(table.person) ? table.person : null;
    const question = {
      columns,
      person: options.person ?? ownPerson,
      sensitive: options.sensitive ?? (named ? undefined : finding?.measurable?.sensitive),
      table: options.table,
    };
    // Unasked, a table is not looked for in a warehouse of another kind, where a namesake would answer for it.
    const isElsewhere = options.asset === undefined && grammar !== undefined && table.grammar !== grammar;
    const subject = subjectOf(table, question, isElsewhere ? undefined : grammar);
    return { finding, isElsewhere, isOtherTable: namesOtherTable(options.table, urn), subject };
  };
  if (options.asset === undefined) return findings.map((finding) => caseOf(finding.asset, finding));
  const { urn } = resolveAsset(catalog, options.asset);
  return [
    caseOf(
      urn,
      findings.find(({ asset }) => asset === urn),
    ),
  ];
}

/** A whole list may be one column's name. */
function namesIn({ columns }: WarehouseTable, lists: string[] | undefined): string[] | undefined {
  return lists?.flatMap((list) =>
    columns.some(({ name }) => name === list)
      ? list
      : list
          .split(',')
          .map((name) => name.trim())
          .filter(Boolean),
  );
}
