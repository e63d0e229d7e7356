import type { Clause } from '@/engine/catalog/contracts/clause';
import type { Contract } from '@/engine/catalog/contracts/contract';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { Case } from './draft';
import { judge } from './judge';

export interface Release {
  clause: Clause;
  /** The new contract's column looks like its new name. Otherwise its absence may be a fault that must stay in view. */
  isSucceeded: boolean;
}

export function ownContractOf(table: Asset, catalog: Catalog): Contract | undefined {
  return catalog.contracts.get(table)?.find(({ origin }) => origin === 'lineament');
}

/** What a new contract can let go of: the columns that ours still promises, and that the table has lost. */
export function releasesFor({ table, column }: Case, catalog: Catalog): Release[] {
  const own = ownContractOf(table, catalog);
  if (!own) return [];
  const lost = judge(own, catalog).breaches.flatMap((breach) =>
    breach.kind === 'missing' ? breach.promised : [],
  );
  const isNew = own.columns.every(({ name }) => name.toLowerCase() !== column?.name.toLowerCase());
  const [former, rival] = lost.filter(({ type }) => isNew && type === column?.type);
  return lost.map((promised) => ({
    clause: { kind: 'release', name: promised.name },
    isSucceeded: promised === former && !rival,
  }));
}
