import { isColumn } from '@/engine/catalog/place';
import type { Asset, Column } from '@/engine/catalog/types';
import type { Hit } from '@/engine/change/impact/hit';
import { listedSqlOf } from '@/engine/change/impact/listed-sql';
import type { Pairing } from './builds';
import { tokensOf } from './logic';

interface Reading {
  hit: Hit;
  former: Asset;
  reader: Asset;
}

/**
 * Whether a reader that took a lost column from a macro's list has been adapted. That its compiled SQL no longer
 * has the column shows nothing, since the macro leaves it out by itself. Undefined once it has no such list.
 */
export function isListAdapted(
  pairing: Pairing,
  { hit, former, reader }: Reading,
  lost: Column,
): boolean | undefined {
  const head = pairing.head.own;
  const outputs = (head.sqlFacts.get(reader) ?? []).flatMap((facts) =>
    facts.outputs.map(({ column }) => column),
  );
  const heir = isColumn(hit.at) ? pairing.columnIn(reader, hit.at.name) : undefined;
  const sql = listedSqlOf(head, reader);
  const sourcesIn = (catalog: typeof head, column: Column | undefined): string[] =>
    column
      ? catalog.edgesInto(column).map(({ from }) => `${from.asset.name}.${from.name}`.toLowerCase())
      : [];
  const before = sourcesIn(pairing.base.own, pairing.columnIn(former, hit.at.name));
  const hasNewSource = sourcesIn(head, heir).some((source) => !before.includes(source));
  // Its list of columns is often in a macro, so these show an edit that its own file does not.
  const isGone = isColumn(hit.at) && outputs.length > 0 && !(heir && outputs.includes(heir));
  const [wasListed, isListed] = [listedSqlOf(pairing.base.own, former), sql].map((side) =>
    side?.lists.some(({ named }) => named.some(([name]) => name === lost.name.toLowerCase())),
  );
  const isUnlisted = wasListed === true && isListed === false;
  if (hit.effect === 'silent-break' && (isGone || hasNewSource || isUnlisted)) return true;

  if (tokensOf(pairing.base.codeOf(former) ?? '') === tokensOf(pairing.head.codeOf(reader) ?? ''))
    return false;
  if (!sql) return undefined;
  const isUnnamed = sql.ownMentionsOf(lost.name).length === 0;
  return hit.effect === 'hard-break' && isUnnamed && (isGone || !sql.shape.hasOwnSetOperation);
}
