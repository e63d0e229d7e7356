import { uniqueBy } from '@/engine/base/collections';
import { assetOf, isColumn } from '@/engine/catalog/place';
import type { Asset } from '@/engine/catalog/types';
import type { Hit, UpstreamChange } from '../impact/hit';
import type { SiteEvent } from './site-event';
import type { SiteHarm } from './site-harms';

/** The harms of one event, with each owner as an asset of the catalog that is traced. */
export type FindHarms = (table: Asset, event: SiteEvent) => SiteHarm[];

/** The sites that feel a change, wherever it arrives as it is: at its subject, through a star or by a copy. */
export function siteHits(change: UpstreamChange, carriers: readonly Hit[], findHarms: FindHarms): Hit[] {
  const hits = carriers.flatMap((carrier) => {
    const table = assetOf(carrier.at);
    return eventsOf(change, carrier)
      .flatMap((event) => findHarms(table, event))
      .map(({ site, owner, effect, reason, name }): Hit => {
        const at = owner === table ? carrier.at : owner;
        const from = at === carrier.at ? carrier.from : carrier;
        return { at, from, edge: null, effect, reason, isDirect: true, site: { ...site, column: name } };
      });
  });
  const isConfirmed = ({ effect }: Hit): boolean => effect !== 'unconfirmed';
  // A relationships test is two sites, as is a public model with a contract.
  return uniqueBy(
    [...hits.filter(isConfirmed), ...hits.filter((hit) => !isConfirmed(hit))],
    ({ site }) => `${site?.node} ${site?.title}`,
  );
}

function eventsOf(change: UpstreamChange, { at }: Hit): SiteEvent[] {
  if (change.kind === 'added') return [{ kind: 'gained', name: change.name }];
  if (change.kind === 'whole')
    return change.effect === 'silent-break'
      ? []
      : [{ kind: change.effect === 'hard-break' ? 'gone' : 'unknown', name: at.name }];
  if (!isColumn(at)) return [];
  const { name } = at;
  switch (change.kind) {
    case 'dropped':
      return [{ kind: 'lost', name, how: 'is gone' }];
    case 'renamed': {
      const lost = { kind: 'lost', name, how: 'has another name', newName: change.to } as const;
      return name.includes('.') ? [lost] : [lost, { kind: 'gained', name: change.to, isRename: true }];
    }
    case 'widened':
      return [{ kind: 'retyped', name, type: change.type, effect: null, how: '' }];
    case 'altered': {
      const { type, effect, how, keepsValues } = change;
      return [
        type === undefined
          ? { kind: 'redefined', name, effect, how }
          : { kind: 'retyped', name, type, effect, how, keepsValues },
      ];
    }
  }
}
