import { LineamentError } from '@/engine/base/errors';
import type { Policy } from '@/engine/policy/policy';
import type { Cost } from '@/engine/risk/warehouse/cost';
import { type CountRow, parsePastedCounts } from '@/engine/risk/warehouse/counts';
import type { WarehouseTable } from '@/engine/risk/warehouse/describe-table';
import { histogramSql } from '@/engine/risk/warehouse/histogram-sql';
import { type Question, type Subject, subjectOf } from '@/engine/risk/warehouse/question';
import { describeRisk } from '@/engine/risk/warehouse/risk';
import { recordAudit } from '@/server/core/audit/record-audit';
import type { Caller } from '@/server/core/caller';
import { lockCatalog, requireCatalog } from '@/server/core/catalogs/lock-catalog';
import { type MeasurementView, viewOf } from '@/server/core/findings/stored-measurement';
import { askGraph } from '@/server/core/graph/explore';
import { policyOf } from '@/server/core/policy/catalog-policy';
import type { Catalog } from '@/server/platform/db/generated/client';
import { asJson, storable } from '@/server/platform/db/storable';
import { withChecker } from '@/server/sources/sql/sql-checker';
import { adapterFor } from './adapters';
import type { ConnectionForm } from './adapters/form';
import { addressOf, connectionLabel } from './connections';
import { admit, GuardedWarehouse } from './guarded-warehouse';

export interface OfTable {
  catalogId: string;
  urn: string;
}

export interface TableSetting {
  catalog: Catalog;
  policy: Policy;
  table: WarehouseTable;
}

export interface TableState {
  table: WarehouseTable;
  connection: string | null;
  /** Null where no warehouse of this table's platform can be connected. */
  form: (ConnectionForm & { example: string }) | null;
  /** Its cost is shown before a query is sent. */
  billsByBytes: boolean;
  measured: MeasurementView | null;
  /** The last result for this very table, which counting another one does not replace. */
  ownRisk: MeasurementView['risk'];
  /** An attempt that failed, and that no measurement has followed. */
  failed: MeasurementView | null;
}

export async function settingOf(caller: Caller, { catalogId, urn }: OfTable): Promise<TableSetting> {
  const catalog = requireCatalog(await caller.db.catalog.findUnique({ where: { id: catalogId } }));
  const table = await askGraph(caller, catalogId, 'table', urn);
  if (!table) throw new LineamentError('not-found', 'The last scan holds no such table.');
  return { catalog, table, policy: policyOf(catalog, caller) };
}

export async function getTableState(caller: Caller, reference: OfTable): Promise<TableState> {
  const { catalog, policy, table } = await settingOf(caller, reference);
  const rows = await caller.db.measurement.findMany({
    where: { catalogId: catalog.id, asset: table.urn },
    orderBy: { id: 'desc' },
  });
  const attempts = rows.map((row) => viewOf(row, policy));
  const results = attempts.filter(({ risk }) => risk);
  const [last = null] = attempts;
  const adapter = adapterFor(table.grammar);
  // An address that cannot be decrypted is reported when it is used.
  const address = await addressOf(caller, catalog, table.platform).catch(() => null);
  return {
    table,
    connection: await connectionLabel(caller, catalog, table.platform),
    form: adapter ? { ...adapter.form, example: adapter.example } : null,
    billsByBytes: address?.billsByBytes ?? false,
    measured: results[0] ?? null,
    ownRisk: results.find(({ isOtherTable }) => !isOtherTable)?.risk ?? null,
    failed: last?.risk ? null : last,
  };
}

/** The query to run elsewhere. It has passed the guard too. */
export async function getQuery(
  caller: Caller,
  { question, ...reference }: OfTable & { question: Question },
): Promise<string> {
  const subject = subjectOf((await settingOf(caller, reference)).table, question);
  const query = histogramSql(subject);
  await withChecker((checker) => admit(checker, query, subject));
  return query;
}

/** Runs `task` against the table's warehouse, and closes it. */
export async function withWarehouse<Result>(
  caller: Caller,
  { catalog, policy, table }: TableSetting,
  signal: AbortSignal | undefined,
  task: (warehouse: GuardedWarehouse) => Promise<Result>,
): Promise<Result> {
  const address = await addressOf(caller, catalog, table.platform);
  if (!address) throw new LineamentError('not-found', `No warehouse is connected for ${table.platform}.`);
  return withChecker(async (checker) => {
    const options = { ...policy.warehouse, home: caller.home, checker, signal };
    const warehouse = new GuardedWarehouse(address, options);
    return task(warehouse).finally(() => warehouse.close());
  });
}

/** What counting would be billed for. It sends only a dry run. */
export async function estimateCost(
  caller: Caller,
  { question, ...reference }: OfTable & { question: Question },
): Promise<Cost> {
  const setting = await settingOf(caller, reference);
  const subject = subjectOf(setting.table, question);
  const cost = await withWarehouse(caller, setting, undefined, (warehouse) =>
    warehouse.estimate(subject, histogramSql(subject)),
  );
  if (!cost) throw new LineamentError('bad-input', 'This warehouse has no dry run.');
  return cost;
}

/** Counts in the warehouse, or takes pasted counts. A refusal or a failure there is recorded with its cause. */
export async function measureTable(
  caller: Caller,
  { question, pasted, ...reference }: OfTable & { question: Question; pasted?: string | null },
  signal?: AbortSignal,
): Promise<MeasurementView> {
  const setting = await settingOf(caller, reference);
  const subject = subjectOf(setting.table, question);
  const query = histogramSql(subject);
  const attempt = { subject, query, table: question.table };
  if (typeof pasted === 'string') {
    await withChecker((checker) => admit(checker, query, subject));
    return save(caller, setting, {
      ...attempt,
      source: null,
      outcome: parsePastedCounts(pasted, subject),
    });
  }
  const source = (await connectionLabel(caller, setting.catalog, setting.table.platform)) ?? 'no warehouse';
  const outcome = await withWarehouse(caller, setting, signal, (warehouse) =>
    warehouse.count(subject, query),
  ).catch((error: unknown) =>
    error instanceof LineamentError && !signal?.aborted ? error : Promise.reject(error),
  );
  return save(caller, setting, { ...attempt, source, outcome });
}

interface Attempt {
  subject: Subject;
  table: Question['table'];
  query: string;
  source: string | null;
  outcome: CountRow[] | LineamentError;
}

async function save(
  caller: Caller,
  { catalog, policy }: TableSetting,
  attempt: Attempt,
): Promise<MeasurementView> {
  const { subject, table, query, source, outcome } = attempt;
  const { columns, person, sensitive } = subject;
  const question: Question = {
    columns: columns.map(({ name }) => name),
    person: person?.name,
    sensitive: sensitive?.name,
    table,
  };
  const catalogId = catalog.id;
  const view = await caller.db.$transaction(async (tx) => {
    await lockCatalog(tx, catalogId);
    const result =
      outcome instanceof LineamentError ? { error: storable(outcome.message) } : { counts: asJson(outcome) };
    const row = await tx.measurement.create({
      data: {
        catalogId,
        asset: subject.table.urn,
        question: asJson(question),
        query,
        source,
        actor: caller.actor.name,
        ...result,
      },
    });
    const saved = viewOf(row, policy);
    // The scan that follows raises or lowers the table's finding.
    if (saved.risk) await tx.catalog.update({ where: { id: catalogId }, data: { changedAt: new Date() } });
    await recordAudit(tx, catalogId, caller.actor, [
      {
        action: saved.risk ? 'measured' : 'unmeasured',
        summary: storable(`${subject.table.title}${table ? `, counted in ${table}` : ''}`),
        reason: saved.risk ? storable(describeRisk(saved.risk)) : saved.error,
        receipt: { query, source: source ?? 'pasted', verdict: saved.risk?.verdict },
      },
    ]);
    return saved;
  });
  caller.wakeWriter(catalogId);
  return view;
}
