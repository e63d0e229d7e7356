import type { SiteKind } from '@/engine/catalog/dbt/site';
import { lineOfName } from '@/engine/catalog/dbt/sites/words';
import type { Asset } from '@/engine/catalog/types';
import { typesOf } from '@/engine/change/column-types';
import { compareTypes } from '@/engine/change/compare-types';
import { currentColumnsOf, isSameName } from '@/engine/change/current-columns';
import { grammarOf } from '@/engine/change/diff-schema';
import type { SiteEvent } from '@/engine/change/sites/site-event';
import { harmsOf, type SiteHarm } from '@/engine/change/sites/site-harms';
import type { FindHarms } from '@/engine/change/sites/site-hits';
import { typedAs } from '@/engine/change/type-class';
import type { Pairing } from './builds';
import { restsOnList } from './faults/fault';

/** Those that the base has bind the head too: a promise is not kept by taking it back. */
const PROMISES: readonly SiteKind[] = ['promised-model', 'public-model'];
/** These bind only a table that the base has built. */
const KEPT_TABLES: readonly SiteKind[] = [
  'schema-change-fails',
  'schema-change-ignored',
  'kept-table',
  'synced-table',
];

/** Judges a change by the tests, hooks and settings that the head has, so that one which was adapted is no longer hit. */
export function harmsInHead(pairing: Pairing): FindHarms {
  const { base, head } = pairing;
  return (table, event) => {
    const former = pairing.ownOf(table);
    if (!former) return harmsOf(base.whole, table, event);
    const successor = pairing.headOf(former);
    if (successor?.hasSchema && isUndone(pairing, former, successor, event)) return [];

    // To leave a column out of a macro's list, the pull request has to name it.
    const isCause = ({ site, owner }: SiteHarm): boolean =>
      site.kind === 'jinja' &&
      owner === successor &&
      head.own.columnListsOf(owner).length > 0 &&
      lineOfName(base.codeOf(former) ?? '', event.name) === undefined;
    const wasTable = !/^(view|ephemeral)$/.test(String(former.customProperties.materialization));
    return [
      ...harmsOf(base.own, former, event).filter(({ site }) => PROMISES.includes(site.kind)),
      ...(successor ? harmsOf(head.own, successor, event) : []).filter(
        (harm) =>
          !PROMISES.includes(harm.site.kind) &&
          (wasTable || !KEPT_TABLES.includes(harm.site.kind)) &&
          !isCause(harm),
      ),
    ].map((harm) => ({ ...harm, owner: pairing.wholeOf(pairing.baseOf(harm.owner) ?? harm.owner) }));
  };
}

/** On the way to this table, the head may have put a column back, kept a new one out, or restored a type. */
function isUndone(pairing: Pairing, former: Asset, successor: Asset, { kind, name }: SiteEvent): boolean {
  if (kind === 'gone' || kind === 'unknown') return false;
  const { base, head } = pairing;
  const heir = currentColumnsOf(head.own, successor).find((column) => isSameName(column.name, name));
  if (kind === 'gained' && restsOnList(head.own, successor)) return false;
  if (kind === 'lost' || !heir) return (kind === 'lost') === (heir !== undefined);
  const column = kind === 'retyped' && pairing.columnIn(former, name);
  const [before, after] = [column && typesOf(base.own).stored(column), typesOf(head.own).defined(heir)];
  if (!before || !after?.isExact) return false;
  const grammar = grammarOf(former);
  return (
    compareTypes(typedAs(before.type, grammar), typedAs(after.type, grammar), grammar).verdict === 'same'
  );
}
