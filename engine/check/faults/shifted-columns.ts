import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import { currentColumnsOf, hasColumn } from '@/engine/change/current-columns';
import { listedSqlOf } from '@/engine/change/impact/listed-sql';
import { readingsOf } from '@/engine/change/impact/readings';
import type { Pairing } from '../builds';
import type { Difference } from '../find-changes';
import { tokensOf } from '../logic';
import { hasOtherDigest } from '../unread-edits';
import type { Fault } from './fault';

/**
 * SQL that nobody edited, and that computes a column from something else now that one of its tables has gained or
 * lost a column. However that comes about, by a position, a pattern or an alias, it was not meant.
 */
export function findShiftedColumns(pairing: Pairing, differences: readonly Difference[]): Fault[] {
  const { base, head } = pairing;
  const isResized = (source: Asset): boolean => {
    const former = pairing.baseOf(source);
    const namesIn = (catalog: Catalog, table: Asset): string =>
      currentColumnsOf(catalog, table)
        .map(({ name }) => name.toLowerCase())
        .join();
    return former !== undefined && namesIn(base.own, former) !== namesIn(head.own, source);
  };
  const sourcesOf = (catalog: Catalog, column: Column | undefined): Column[] =>
    column ? catalog.edgesInto(column).map(({ from }) => from) : [];

  return differences.flatMap(({ kind, table: former, column: name }): Fault | [] => {
    const table = pairing.headOf(former);
    if (kind !== 'expression' || !name || !table || listedSqlOf(head.own, table)) return [];
    const [code, edited] = [base.codeOf(former), head.codeOf(table)];
    if (!code || tokensOf(code) !== tokensOf(edited ?? '') || hasOtherDigest(pairing, former, table))
      return [];
    // A column that has moved from one of its tables to another is still meant by its name.
    const before = sourcesOf(base.own, pairing.columnIn(former, name)).map((source) =>
      source.name.toLowerCase(),
    );
    const arrival = sourcesOf(head.own, pairing.columnIn(table, name)).find(
      (source) =>
        !before.includes(source.name.toLowerCase()) &&
        hasColumn(head.own, source.asset, source.name) &&
        isResized(source.asset),
    );
    if (!arrival || readingsOf(head.own).whyUnparsed(table)) return [];
    const predicate = `now makes ${name} from ${arrival.asset.name}.${arrival.name}, though its code has not changed.`;
    return { kind: 'shifted-column', table, name, isCertain: false, isVague: true, predicate };
  });
}
