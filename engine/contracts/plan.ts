import { createSummarizer } from '@/engine/catalog/asset-summary';
import type { Catalog } from '@/engine/catalog/types';
import { describeProposal } from '@/engine/change/proposed-change';
import { targetOf } from '@/engine/proposals/proposal';
import type { Clause } from './clause';
import type { Case } from './draft';
import type { ContractPlan } from './motion';
import { ownAssertionUrn } from './own-assertion';

/** `isHeld` says whether the source holds a URN. A dbt node may name a warehouse table that it does not. */
export function planContract(
  catalog: Catalog,
  subject: Case,
  clauses: Clause[],
  isHeld: (urn: string) => boolean,
): ContractPlan {
  const { table, column, name, change } = subject;
  const summarize = createSummarizer(catalog);
  // Ours is extended where it is, even if the table has gained a better URN since.
  const own = catalog.contracts.get(table)?.find(({ origin }) => origin === 'lineament');
  const entity = own?.entity ?? [table.urn, ...table.aliases].find(isHeld) ?? table.urn;
  const aliases = [table.urn, ...table.aliases].filter((urn) => urn !== entity);
  return {
    table: { ...targetOf(table, summarize), asset: entity, aliases },
    column: column && targetOf(column, summarize),
    assertion: own?.assertion ?? ownAssertionUrn(entity),
    clauses,
    reason: `${describeProposal(`${table.name}.${name}`, change)} was reviewed.`,
  };
}
