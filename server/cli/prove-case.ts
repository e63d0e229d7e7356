import { LineamentError } from '@/engine/base/errors';
import type { Finding } from '@/engine/findings/finding';
import type { Policy } from '@/engine/policy/policy';
import type { Risk } from '@/engine/risk/measure';
import { type Comparison, compareFixes } from '@/engine/risk/warehouse/compare-fixes';
import { type Cost, describeCost } from '@/engine/risk/warehouse/cost';
import { type CountRow, parsePastedCounts } from '@/engine/risk/warehouse/counts';
import { histogramSql } from '@/engine/risk/warehouse/histogram-sql';
import { settles, severityAfter } from '@/engine/risk/warehouse/measured-drafts';
import type { Subject } from '@/engine/risk/warehouse/question';
import { riskOf } from '@/engine/risk/warehouse/risk';
import { homeFolder } from '@/server/platform/home';
import { interruptibly } from '@/server/platform/interruption';
import { type SqlChecker, withChecker } from '@/server/sources/sql/sql-checker';
import type { WarehouseAddress } from '@/server/warehouse/address';
import { checkedBundle } from '@/server/warehouse/checked-bundle';
import { admit, GuardedWarehouse } from '@/server/warehouse/guarded-warehouse';
import { readText } from './read-text';
import { warn } from './terminal';
import { writeFiles } from './write-files';

export interface Case {
  subject: Subject;
  finding: Finding | undefined;
  /** Its platform is not the warehouse's. */
  isElsewhere: boolean;
  /** Another table is counted in its place. */
  isOtherTable?: boolean;
}

/** One result of `lineament prove`. Fields may be added, never renamed or removed. */
export interface Proof {
  asset: string;
  title: string;
  /** With its severity after the measurement. */
  finding: Pick<Finding, 'id' | 'severity'> | null;
  query: string | null;
  measured: boolean;
  /** Why it was not. */
  reason: string | null;
  risk: Risk | null;
  /** From --dry-run. Null where the warehouse does not bill by bytes. */
  cost?: Cost | null;
  comparison?: Comparison;
  files?: string[];
  /** The columns that the dbt model has, and those that it lacks. */
  kept?: string[];
  leftOut?: string[];
}

interface ProveContext {
  policy: Policy;
  warehouse: GuardedWarehouse | null;
  checker: SqlChecker;
  counts?: string;
  dryRun?: boolean;
  wantsFix: boolean;
  choose?: number;
  keep?: string[];
  confirm?: string[];
  out?: string;
}

export function proveCases(
  cases: readonly Case[],
  address: WarehouseAddress | null,
  context: Omit<ProveContext, 'warehouse' | 'checker'>,
): Promise<Proof[]> {
  return withChecker((checker) => {
    const proveAll = async (warehouse: GuardedWarehouse | null): Promise<Proof[]> => {
      const proofs: Proof[] = [];
      for (const one of cases) proofs.push(await proveCase(one, { ...context, warehouse, checker }));
      return proofs;
    };
    if (!address) return proveAll(null);
    const onEstimate = (cost: Cost): void => warn(describeCost(cost));
    const options = { ...context.policy.warehouse, home: homeFolder(), checker, onEstimate };
    // A query outlives the process that sent it, unless it is cancelled.
    return interruptibly((signal) => {
      const warehouse = new GuardedWarehouse(address, { ...options, signal });
      return proveAll(warehouse).finally(() => warehouse.close());
    });
  });
}

async function proveCase(
  { subject, finding, isElsewhere, isOtherTable }: Case,
  context: ProveContext,
): Promise<Proof> {
  const { policy, checker } = context;
  const { table, columns, person, sensitive } = subject;
  const warehouse = isElsewhere ? null : context.warehouse;
  const title = isOtherTable ? `${subject.relation.join('.')}, in place of ${table.title}` : table.title;
  const proof: Proof = {
    ...{ asset: table.urn, title, query: null, measured: false, reason: null, risk: null },
    finding: finding ? { id: finding.id, severity: finding.severity } : null,
  };

  let counts: CountRow[] | undefined;
  try {
    const query = histogramSql(subject);
    await admit(checker, query, subject);
    proof.query = query;
    if (warehouse && context.dryRun) {
      const cost = await warehouse.estimate(subject, query);
      const queries = 1 + (context.wantsFix ? policy.warehouse.queryBudget : 0);
      const said = cost ? describeCost(cost, queries) : 'This warehouse gives no estimate of its cost.';
      return { ...proof, cost, reason: `This was a dry run. ${said}` };
    }
    counts = await warehouse?.count(subject, query);
  } catch (error) {
    if (!(error instanceof LineamentError) || (!context.warehouse && !finding)) throw error;
    return { ...proof, reason: error.message };
  }
  if (context.counts !== undefined) counts = await readCountsFile(context.counts, subject);
  if (!counts) {
    const advice = isElsewhere
      ? `It is on ${table.platform}.`
      : 'Give --warehouse, or run the query and give its result as --counts.';
    return { ...proof, reason: advice };
  }

  const tally = {
    columns: columns.map(({ name }) => name),
    person: person?.name,
    sensitive: sensitive?.name,
    counts,
  };
  const risk = riskOf(tally, policy.measure);
  if (finding?.measurable && !isOtherTable && settles(risk, finding.measurable))
    proof.finding = { id: finding.id, severity: severityAfter(risk.verdict, finding.severity) };
  Object.assign(proof, { measured: true, risk });
  if (!context.wantsFix || !warehouse || risk.verdict === 'clear') return proof;

  const comparison = await compareFixes(
    subject,
    (query) => warehouse.countCombinations(subject, query),
    policy,
  );
  if (context.out === undefined || comparison.fixes.length === 0) return { ...proof, comparison };
  const fix = comparison.fixes[(context.choose ?? 1) - 1];
  if (!fix) throw new LineamentError('bad-input', `--choose can be at most ${comparison.fixes.length} here.`);
  const { files, kept, leftOut } = await checkedBundle(checker, {
    subject,
    before: risk,
    fix,
    target: comparison.target,
    policy,
    keep: context.keep,
    confirmed: context.confirm,
  });
  return { ...proof, comparison, kept, leftOut, files: await writeFiles(context.out, files) };
}

async function readCountsFile(path: string, subject: Subject): Promise<CountRow[]> {
  const text = await readText(path);
  try {
    return parsePastedCounts(text, subject);
  } catch (error) {
    throw error instanceof LineamentError
      ? new LineamentError(error.code, `${path}: ${error.message}`)
      : error;
  }
}
