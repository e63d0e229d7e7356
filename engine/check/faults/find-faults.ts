import { uniqueBy } from '@/engine/base/collections';
import type { Site } from '@/engine/catalog/dbt/site';
import { assetOf } from '@/engine/catalog/place';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { Pairing } from '../builds';
import type { TracedChange } from '../trace-changes';
import type { Fault } from './fault';
import { findShiftedColumns } from './shifted-columns';
import { findSiteFaults } from './site-faults';
import { findStatementFaults } from './statement-faults';
import { findUnbuiltColumns } from './unbuilt-columns';
import { findUnprovenTypes } from './unproven-types';
import { findLossesInBranches } from './unread-branches';
import { findUnreadMentions } from './unread-readers';
import { findUnseenArrivals } from './unseen-arrivals';

/** The faults that the pull request writes, beyond what its changes are already known to reach. */
export function findFaults(pairing: Pairing, traced: readonly TracedChange[]): Fault[] {
  const hits = traced.flatMap(({ impact }) => impact?.hits ?? []);
  const { base, head } = pairing;
  const faultsIn = (catalog: Catalog): Fault[] => [
    ...findStatementFaults(catalog),
    ...findSiteFaults(catalog),
  ];
  const formerOf = (table: Asset): Asset => pairing.wholeOf(pairing.baseOf(table) ?? table);
  const keyOfFault = ({ table, site, name }: Fault): string => keyOf(formerOf(table), site, name);
  const known = new Set([
    ...faultsIn(base.own).map(keyOfFault),
    ...hits
      .filter(({ effect }) => effect === 'hard-break')
      .map(({ at, site, from, name }) => keyOf(assetOf(at), site, site?.column ?? name ?? from?.at.name)),
  ]);
  const reached = new Set(
    hits.flatMap(({ at, site, isDirect }) => (isDirect ? keyOf(assetOf(at), site) : [])),
  );
  const faults = [
    ...faultsIn(head.own),
    ...findUnbuiltColumns(pairing),
    ...findUnreadMentions(pairing),
    ...findUnseenArrivals(pairing),
    ...findUnprovenTypes(pairing),
    ...findLossesInBranches(pairing),
    ...findShiftedColumns(
      pairing,
      traced.map(({ difference }) => difference),
    ),
  ];
  return uniqueBy(faults, keyOfFault).filter(
    (fault) =>
      !known.has(keyOfFault(fault)) &&
      !(fault.isVague && reached.has(keyOf(formerOf(fault.table), fault.site))),
  );
}

function keyOf(table: Asset, site: Site | undefined, name = ''): string {
  return `${site ? `${site.node} ${site.title}` : table.urn} ${name.toLowerCase()}`;
}
