import { ColumnLookup, ownColumnAt } from '@/engine/catalog/column-lookup';
import { type Trail, walk } from '@/engine/catalog/graph/walk';
import type { Catalog, Column } from '@/engine/catalog/types';
import { type MeaningChange, meaningChanges } from '@/engine/change/meaning';
import { findRestorations } from '@/engine/detectors/restorations';
import { rememberedColumns } from '@/engine/detectors/schema-drift/memory';
import type { DetectorContext } from '@/engine/findings/detector';
import type { ExplainedChange } from '@/engine/findings/explained';
import { describeDifferences, signatureOf } from './describe-difference';
import { columnsBehind } from './flows';
import { fingerprintOf, type History } from './history';
import { sideBySide } from './mark-difference';
import { type PreviousState, recallStates } from './previous-state';
import { createMeaningReader } from './stored-meaning';

type Redefined = NonNullable<PreviousState['expression']>;
type Restatement = MeaningChange & { kind: 'currency' | 'unit' | 'type' | 'term' };
/** For an expression, `to` is the fingerprint that it has now. */
export type Change = Restatement | ({ kind: 'expression'; to: string } & Redefined);

/** A column whose values no longer mean what they did. */
export interface Shift {
  column: Column;
  changes: Change[];
  /** Those of the changes that put back what another detector reported. */
  restored: Change[];
  former: PreviousState;
}

const EXPLAINED_AS: Record<Change['kind'], ExplainedChange['change']> = {
  currency: 'unit',
  unit: 'unit',
  type: 'schema',
  term: 'term',
  expression: 'expression',
};

/** A change as other detectors name it. */
export function asExplained({ asset, name }: Column, { kind }: Change): ExplainedChange {
  return { asset, column: name, change: EXPLAINED_AS[kind] };
}

/** Every shift among the columns beneath `inputs`, followers included. */
export function findShifts(
  context: DetectorContext,
  history: History | null,
  inputs: readonly Column[],
): Shift[] {
  const { catalog, policy, isAsInBaseline } = context;
  const meaningOf = createMeaningReader(catalog, policy);
  const remembered = new Map([...returned(context, history), ...recall(context)]);
  const restorations = findRestorations(context);
  const changed = inputs.filter(({ asset }) => !isAsInBaseline(asset));
  // Where an input is computed as it was, whatever changed beneath it was undone on the way.
  const redefined = upstreamOf(
    catalog,
    history ? changed.filter((input) => history.mayBeRedefined(input)) : [],
  );

  return [...upstreamOf(catalog, remembered.size > 0 ? inputs : changed).keys()].flatMap((column) => {
    const memory = remembered.get(column);
    const was = history?.formerOf(column);
    if (!memory && !was) return [];
    const isRestated = memory !== undefined || (was !== undefined && !saysTheSame(was, column));
    const latest =
      redefined.has(column) && history?.isRewritten(column) ? redefinitionOf(history, column) : undefined;
    const expression = memory?.expression
      ? outstanding(memory.expression, latest, fingerprintOf(catalog, column))
      : latest;
    if (!isRestated && !expression) return [];

    const meaning = memory?.meaning ?? meaningOf(was ?? column);
    // dbt and the warehouse spell one type differently.
    const isTypeComparable = !was || was.asset.schemaOrigin === column.asset.schemaOrigin;
    const changes: Change[] = [
      ...meaningChanges(meaning, meaningOf(column), column).filter(
        // Only a term that takes another's place counts.
        (change): change is Restatement => change.to !== '' && (change.kind !== 'type' || isTypeComparable),
      ),
      ...(expression
        ? [{ kind: 'expression' as const, to: fingerprintOf(catalog, column), ...expression }]
        : []),
    ];
    // One that the baseline already showed is this detector's own, whatever else has been put back.
    const isOlder = ({ kind }: Change): boolean =>
      kind === 'expression'
        ? memory?.expression !== undefined
        : was !== undefined &&
          meaningChanges(meaning, meaningOf(was), was).some((older) => older.kind === kind);
    const restored = changes.filter(
      (change) => restorations.has(asExplained(column, change)) && !isOlder(change),
    );
    const former = { asset: column.asset.urn, name: column.name, meaning, ...(expression && { expression }) };
    return changes.length > 0
      ? { column, changes, restored, former: withRestored(former, restored, meaningOf(column)) }
      : [];
  });
}

/** Where a change put something back, the baseline held the fault, so the present is the measure. */
function withRestored(
  former: PreviousState,
  restored: readonly Change[],
  now: PreviousState['meaning'],
): PreviousState {
  const has = (...kinds: Change['kind'][]): boolean => restored.some(({ kind }) => kinds.includes(kind));
  const { expression, ...rest } = former;
  const meaning = {
    ...former.meaning,
    ...(has('currency', 'unit') && { statements: now.statements }),
    ...(has('term') && { terms: now.terms }),
    ...(has('type') && { nativeType: now.nativeType, type: now.type }),
  };
  return { ...rest, meaning, ...(expression && !has('expression') && { expression }) };
}

/** What a column first was stays the measure, so that putting it back is no change of its own. */
function outstanding(
  first: Redefined,
  latest: Redefined | undefined,
  present: string,
): Redefined | undefined {
  return first.fingerprint === present ? undefined : { ...(latest ?? first), fingerprint: first.fingerprint };
}

function saysTheSame(a: Column, b: Column): boolean {
  const isPlain = a.labels.length + b.labels.length === 0 && !a.properties && !b.properties;
  return isPlain && a.description === b.description && a.nativeType === b.nativeType && a.type === b.type;
}

function redefinitionOf(history: History, column: Column): Redefined | undefined {
  const change = history.redefinitionOf(column);
  if (typeof change === 'string') return undefined;
  const { sides, differences, normalizers } = change;
  return {
    fingerprint: fingerprintOf(history.baseline, sides[0].column),
    signature: signatureOf(differences, normalizers),
    isOfRows: differences.every(({ aspect }) => aspect !== 'expression' && aspect !== 'source'),
    sentence: describeDifferences(differences, normalizers, ['the baseline', 'the catalog now']),
    rows: sideBySide(...sides, differences, normalizers),
  };
}

function recall({ catalog, earlier }: DetectorContext): Map<Column, PreviousState> {
  const states = earlier.flatMap(({ memory }) => recallStates(memory));
  return new Map(
    states.flatMap((state) => {
      const column = new ColumnLookup(catalog.byUrn.get(state.asset)?.columns).find(state.name);
      return column ? [[column, state] as const] : [];
    }),
  );
}

/** A column that has come back is measured by what its drift remembers, since the baseline lacks it. */
function returned(context: DetectorContext, history: History | null): [Column, PreviousState][] {
  return rememberedColumns(context).flatMap(({ asset, name, origin, nativeType, type, statements = [] }) => {
    const column = ownColumnAt(context.catalog, asset, name);
    if (!history || column?.asset.schemaOrigin !== origin || history.formerOf(column)) return [];
    return [[column, { asset, name, meaning: { statements, terms: [], nativeType, type } }]];
  });
}

/** Leaves each shift only the changes that start with it. */
export function atTheRoots(catalog: Catalog, shifts: readonly Shift[]): Shift[] {
  const byColumn = new Map(shifts.map((shift) => [shift.column, shift]));
  return shifts.flatMap((shift) => {
    const { column } = shift;
    const above = [...upstreamOf(catalog, [column]).keys()]
      .slice(1)
      .flatMap((step) => byColumn.get(step) ?? []);
    // On a cycle each is above the other, and the first stands for both.
    const outranks = (other: Column): boolean =>
      other.id < column.id || !upstreamOf(catalog, [other]).has(column);
    const changes = shift.changes.filter(
      (change) =>
        !above.some(
          (other) => other.changes.some((cause) => follows(change, cause)) && outranks(other.column),
        ),
    );
    return changes.length > 0 ? { ...shift, changes } : [];
  });
}

function upstreamOf(catalog: Catalog, starts: readonly Column[]): Trail<Column> {
  return walk(starts, (column) => columnsBehind(catalog, column));
}

/** A new expression changes the type and the unit of what comes after it. */
function follows(change: Change, cause: Change): boolean {
  if (cause.kind === 'expression') return change.kind !== 'term';
  if (cause.kind === 'type' || cause.kind === 'term') return change.kind === cause.kind;
  return change.kind === cause.kind && change.to === cause.to;
}
