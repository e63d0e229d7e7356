import { currentColumnsOf } from '@/engine/change/current-columns';
import { isSameName } from '@/engine/change/sites/read-site';
import { harmsOf } from '@/engine/change/sites/site-harms';
import type { FindHarms } from '@/engine/change/sites/site-hits';
import type { SiteKind } from '@/engine/dbt/site';
import type { Pairing } from './builds';

/** Those that the base has bind the head too: a promise is not kept by taking it back. */
const PROMISES: readonly SiteKind[] = ['promised-model', 'public-model'];
/** These bind only a table that the base has built. */
const KEPT_TABLES: readonly SiteKind[] = ['schema-change-fails', 'schema-change-ignored', 'kept-table'];

/** Judges a change by the tests, hooks and settings that the head has, so that one which was adapted is no longer hit. */
export function harmsInHead(pairing: Pairing): FindHarms {
  const { base, head } = pairing;
  return (table, event) => {
    const former = pairing.ownOf(table);
    if (!former) return harmsOf(base.whole, table, event);
    const successor = pairing.headOf(former);
    if (!successor) return [];
    // The head may have put the column back, or stopped it, on the way here.
    const isThere = currentColumnsOf(head.own, successor).some(({ name }) => isSameName(name, event.name));
    if (successor.hasSchema && isThere === (event.kind === 'lost')) return [];

    const wasTable = !/^(view|ephemeral)$/.test(String(former.customProperties.materialization));
    return [
      ...harmsOf(base.own, former, event).filter(({ site }) => PROMISES.includes(site.kind)),
      ...harmsOf(head.own, successor, event).filter(
        ({ site: { kind } }) => !PROMISES.includes(kind) && (wasTable || !KEPT_TABLES.includes(kind)),
      ),
    ].map((harm) => ({ ...harm, owner: pairing.wholeOf(pairing.baseOf(harm.owner) ?? harm.owner) }));
  };
}
