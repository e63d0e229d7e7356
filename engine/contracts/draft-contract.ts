import { LineamentError } from '@/engine/base/errors';
import { count, listOf } from '@/engine/base/prose';
import { mention } from '@/engine/catalog/asset-summary';
import type { Clause, PromisedColumn } from '@/engine/catalog/contracts/clause';
import type { Catalog, Column } from '@/engine/catalog/types';
import { ownColumnsOf } from '@/engine/change/diff-schema';
import { refuseTakenName } from '@/engine/change/disturbance';
import { resolveColumn, resolveTable } from '@/engine/change/resolve-column';
import type { ChangeRequest } from '@/engine/change/review-change';
import { dbtContractOf } from './dbt-contract';
import type { Case, ContractDraft } from './draft';
import { odcsOf } from './odcs';
import { anyPartOf, partsOf, pinOf } from './pins';
import { ownContractOf, releasesFor } from './releases';
import { wouldScanCatch } from './would-catch';

export function caseOf(catalog: Catalog, { asset, column: name, change }: ChangeRequest): Case {
  const table = resolveTable(catalog, asset);
  if (!table.hasSchema)
    throw new LineamentError(
      'bad-input',
      `The catalog holds no schema for ${mention(table)}, so no contract can be drafted.`,
    );
  if (change.kind === 'add') {
    refuseTakenName(table, name);
    return { table, column: null, name, change };
  }
  const column = resolveColumn(table, name);
  if (column.isOnlyInAlias)
    throw new LineamentError(
      'bad-input',
      `Only dbt's description of ${mention(table)} lists ${column.name}. The table lacks it, and would break such a contract at once.`,
    );
  return { table, column, name: column.name, change };
}

/** The contract that would have caught a change, as far as one can. It promises what the catalog shows today. */
export function draftContract(catalog: Catalog, subject: Case): ContractDraft {
  const { table, name, change } = subject;
  const successors = releasesFor(subject, catalog).filter(({ isSucceeded }) => isSucceeded);
  const clauses = [...clausesFor(subject, catalog), ...successors.map(({ clause }) => clause)];
  const approved = ownContractOf(table, catalog)?.clauses ?? [];
  return {
    subject: { asset: table.urn, column: name },
    change,
    summary: `${mention(table)} ${listOf(clauses.map(describePromise))}.`,
    clauses,
    scan: wouldScanCatch(subject, clauses),
    odcs: odcsOf(table, [...approved, ...clauses]),
    dbt: dbtContractOf(subject, catalog),
  };
}

function clausesFor({ table, column, change }: Case, catalog: Catalog): Clause[] {
  const promised = ({ name, nativeType, type }: Column): PromisedColumn => ({ name, nativeType, type });
  if (!column) return [{ kind: 'closed', columns: ownColumnsOf(table).map(promised) }];
  const presence: Clause = { kind: 'column', column: promised(column) };
  const meaning = change.kind === 'redefine' ? pinOf(column, catalog) : null;
  return meaning && partsOf(meaning).length > 0
    ? [presence, { kind: 'meaning', name: column.name, meaning }]
    : [presence];
}

function describePromise(clause: Clause): string {
  switch (clause.kind) {
    case 'column': {
      const { name, nativeType } = clause.column;
      return `keeps the column ${name}${nativeType ? ` as ${nativeType}` : ''}`;
    }
    case 'meaning':
      return `does not change its ${anyPartOf(clause.meaning)}`;
    case 'release':
      return `no longer needs ${clause.name}`;
    case 'closed':
      return `keeps its ${count(clause.columns.length, 'column')} and gains none`;
  }
}
