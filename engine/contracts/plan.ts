import { createSummarizer } from '@/engine/catalog/asset-summary';
import type { Clause } from '@/engine/catalog/contracts/clause';
import { ownAssertionUrn } from '@/engine/catalog/contracts/own-assertion';
import type { Catalog } from '@/engine/catalog/types';
import { describeProposal } from '@/engine/change/proposed-change';
import { type EntityView, isLive } from '@/engine/writeback/entity-view';
import { targetOf } from '@/engine/writeback/proposals/proposal';
import type { ContractPlan } from './change-sets';
import type { Case } from './draft';
import { ownContractOf, releasesFor } from './releases';

export function planContract(
  catalog: Catalog,
  subject: Case,
  clauses: Clause[],
  source: EntityView,
): ContractPlan {
  const { table, column, name, change } = subject;
  const summarize = createSummarizer(catalog);
  // Ours is extended where it is, even if the table has gained a better URN since.
  const own = ownContractOf(table, catalog);
  const held = [table.urn, ...table.aliases].filter((urn) => isLive(source, urn));
  // Otherwise it names the URN whose schema it was drafted from, which may be only the dbt node's.
  const entity =
    own?.entity ?? held.find((urn) => source.get(urn)?.schemaMetadata?.fields.length) ?? held[0] ?? table.urn;
  const aliases = [table.urn, ...table.aliases].filter((urn) => urn !== entity);
  return {
    table: { ...targetOf(table, summarize), asset: entity, aliases },
    column: column && targetOf(column, summarize),
    assertion: own?.assertion ?? ownAssertionUrn(entity),
    clauses: clauses.filter(({ kind }) => kind !== 'release'),
    releases: releasesFor(subject, catalog),
    reason: `${describeProposal(`${table.name}.${name}`, change)} was reviewed.`,
  };
}
