import { assetOf, isColumn, placeKey, placeOf } from '@/engine/catalog/place';
import type { Asset } from '@/engine/catalog/types';
import { retypeOf, withFields } from '@/engine/change/disturbance';
import { isGentle, type UpstreamChange } from '@/engine/change/impact/hit';
import { type Impact, type TraceOptions, traceImpact } from '@/engine/change/impact/trace-impact';
import { createAdaptation } from './adaptation';
import type { Pairing } from './builds';
import type { Difference } from './find-changes';
import { harmsInHead } from './head-sites';

export interface TracedChange {
  difference: Difference;
  /** Null where it is safe on any graph, or follows another. */
  impact: Impact | null;
  /** The change upstream that it only hands on, through a star or a copy. */
  follows?: Difference;
}

/** Follows each difference through the base, where its readers are. They must come upstream first. */
export function traceChanges(
  pairing: Pairing,
  differences: readonly Difference[],
  isAccepted: TraceOptions['isAccepted'],
): TracedChange[] {
  const adaptationOf = createAdaptation(pairing, differences);
  const findHarms = harmsInHead(pairing);
  const causes = new Map<string, Difference>();
  const keyOf = (kind: Difference['kind'], table: Asset, column: string | null): string =>
    `${kind === 'rename' ? 'drop' : kind} ${placeKey({ asset: table.urn, column })}`.toLowerCase();

  return differences.map((difference): TracedChange => {
    const { kind, column } = difference;
    const follows = causes.get(keyOf(kind, pairing.wholeOf(difference.table), column));
    if (follows) return { difference, impact: null, follows };
    const disturbance = disturbanceOf(difference, pairing);
    if (!disturbance) return { difference, impact: null };

    const impact = traceImpact(pairing.base.whole, disturbance, {
      adaptation: adaptationOf(difference),
      findHarms,
      isAccepted,
    });
    const heirs =
      kind === 'retype'
        ? impact.hits.filter(({ site }) => !site)
        : impact.passes.filter(({ from }) => from !== null);
    for (const { at } of heirs)
      causes.set(
        keyOf(kind, assetOf(at), isColumn(at) || kind !== 'add' ? placeOf(at).column : column),
        difference,
      );
    return { difference, impact: isGentle(disturbance) && impact.hits.length === 0 ? null : impact };
  });
}

function disturbanceOf(difference: Difference, pairing: Pairing): UpstreamChange | null {
  const table = pairing.wholeOf(difference.table);
  if (difference.kind === 'lost-schema')
    return { kind: 'whole', table, effect: 'unconfirmed', how: 'whose columns are no longer known' };
  if (difference.kind === 'add')
    return difference.column === null ? null : { kind: 'added', table, name: difference.column };
  if (difference.kind === 'filter')
    return { kind: 'whole', table, effect: 'silent-break', how: 'whose rows are now chosen differently' };
  if (difference.kind === 'unreadable')
    return {
      kind: 'whole',
      table,
      effect: 'unconfirmed',
      how: 'whose code changed and cannot be read whole',
    };
  if (difference.column === null) return { kind: 'whole', table, effect: 'hard-break', how: 'which is gone' };

  const column = pairing.columnIn(table, difference.column);
  if (!column)
    return {
      kind: 'whole',
      table,
      effect: 'unconfirmed',
      how: `whose schema in the catalog lacks ${difference.column}`,
    };
  if (difference.kind === 'retype') {
    const retype = retypeOf(column, difference.before ?? null, difference.after ?? null, difference.change);
    return retype.kind === 'altered' ? { ...retype, keepsValues: difference.keepsValues } : retype;
  }
  const columns = withFields(column);
  if (difference.kind === 'expression')
    return { kind: 'altered', columns, effect: 'silent-break', how: 'That is now computed differently.' };
  return difference.kind === 'drop'
    ? { kind: 'dropped', columns }
    : { kind: 'renamed', columns, to: difference.after ?? '' };
}
