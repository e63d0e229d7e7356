import { ColumnLookup } from '@/engine/catalog/column-lookup';
import { placeKey, placeOf } from '@/engine/catalog/place';
import type { Asset, Catalog, Column, SchemaOrigin } from '@/engine/catalog/types';
import { compareTypes } from '@/engine/change/compare-types';
import { counterpartIn } from '@/engine/change/counterpart';
import { diffSchema, grammarOf, ownColumnsOf } from '@/engine/change/diff-schema';
import { type PreviousColumn, previousColumnOf } from './previous-column';
import { recordedBetween } from './recorded';

export type Drift = { asset: Asset; former: PreviousColumn } & (
  | { kind: 'dropped' }
  | { kind: 'renamed'; column: Column }
  | { kind: 'narrows' | 'changes-family'; column: Column; harm: string }
);

/** Why a table could not be compared, or not wholly. */
export type Obstacle =
  'no-baseline' | 'short-history' | 'new' | 'no-schema' | 'lost-schema' | 'other-origin' | 'unknown-type';

export interface Comparison {
  drifts: Drift[];
  obstacle: Obstacle | null;
}

const AUTHORITY: Record<SchemaOrigin, number> = { sql: 0, model: 1, table: 2 };

/** Compares a table with its baseline, and with what unresolved findings remember of earlier ones. */
export function findDrifts(
  asset: Asset,
  remembered: readonly PreviousColumn[],
  catalog: Catalog,
  baseline: Catalog | null,
): Comparison {
  const was = baseline ? counterpartIn(baseline, asset) : undefined;
  const { schemaOrigin: origin } = asset;
  const blocked = (obstacle: Obstacle): Comparison => ({ drifts: [], obstacle });
  if (!baseline && remembered.length === 0) return blocked('no-baseline');
  if (origin === null) return blocked(was?.hasSchema || remembered.length > 0 ? 'lost-schema' : 'no-schema');
  // dbt's list of columns does not show that the warehouse has one back.
  if (remembered.some((former) => AUTHORITY[former.origin] > AUTHORITY[origin]))
    return blocked('lost-schema');

  const columns = ownColumnsOf(asset);
  const grammar = grammarOf(asset);
  const isComparable = baseline && was?.schemaOrigin === origin;
  const changes = isComparable
    ? diffSchema(ownColumnsOf(was), columns, {
        grammar,
        sourcesOf: (column, side) => sourcesKey(side === 'before' ? baseline : catalog, column),
      })
    : [];

  // What a column first was stays the measure, so that putting it back is no drift of its own.
  const measured = new Set(remembered.map(({ name }) => name.toLowerCase()));
  const lookup = new ColumnLookup(changes.length + remembered.length > 0 ? columns : []);
  const givenUp = new Set(
    remembered.flatMap(({ name, renamed }) => (renamed && lookup.find(name) ? renamed.to.toLowerCase() : [])),
  );

  const harmed = new Set(
    changes.flatMap((change) => (change.kind === 'retyped' && 'harm' in change.change ? change.after : [])),
  );
  const drifts = remembered.flatMap((former) => {
    const column = lookup.find(former.name);
    const harmedTo = column && harmed.has(column) ? column.nativeType : former.harmedTo;
    return judge(asset, { ...former, harmedTo }, column, lookup) ?? [];
  });
  for (const change of changes) {
    if (!baseline || change.kind === 'added' || measured.has(change.before.name.toLowerCase())) continue;
    const column = change.kind === 'retyped' ? change.after : undefined;
    const former = previousColumnOf(change, baseline.edgesOutOf(change.before));
    // A column that has come back is not the new name of another.
    if (former.renamed && measured.has(former.renamed.to.toLowerCase())) former.renamed = null;
    if (!column && givenUp.has(former.name.toLowerCase())) former.isUndoneRename = true;
    const recorded = recordedBetween(was?.schemaVersions[0], asset.schemaVersions[0]);
    const drift = judge(asset, recorded ? { ...former, recorded } : former, column, lookup);
    if (drift) drifts.push(drift);
  }

  if (!isComparable && remembered.length === 0) return blocked(was?.hasSchema ? 'other-origin' : 'new');
  const isUnsure =
    changes.some((change) => change.kind === 'retyped' && change.change.verdict === 'unknown') ||
    remembered.some((former) => {
      const column = lookup.find(former.name);
      return column && compareTypes(former, column, grammar).verdict === 'unknown';
    });
  return { drifts, obstacle: isUnsure ? 'unknown-type' : null };
}

/** `column` is the one that has the former column's name now. */
function judge(
  asset: Asset,
  former: PreviousColumn,
  column: Column | undefined,
  lookup: ColumnLookup,
): Drift | null {
  if (!column) {
    const successor = former.renamed && lookup.find(former.renamed.to);
    return successor
      ? { asset, former, kind: 'renamed', column: successor }
      : { asset, former, kind: 'dropped' };
  }
  const change = compareTypes(former, column, grammarOf(asset));
  return 'harm' in change ? { asset, former, kind: change.verdict, column, harm: change.harm } : null;
}

function sourcesKey(catalog: Catalog, column: Column): string | null {
  const sources = catalog
    .edgesInto(column)
    .map(({ from, expression }) => `${placeKey(placeOf(from))} ${expression}`);
  return sources.sort().join('\n').toLowerCase() || null;
}

export function isGone({ kind }: Drift): boolean {
  return kind === 'dropped' || kind === 'renamed';
}
