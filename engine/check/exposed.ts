import { memoize, uniqueBy } from '@/engine/base/collections';
import { isCopy } from '@/engine/catalog/graph/is-copy';
import { Origins } from '@/engine/catalog/graph/origins';
import { isColumn, type Place, placeOf } from '@/engine/catalog/place';
import type { Asset, Catalog, Column, Edge, Vertex } from '@/engine/catalog/types';
import { counterpartIn } from '@/engine/change/counterpart';
import { unselectedColumnsOf } from '@/engine/change/current-columns';
import type { Policy } from '@/engine/policy/policy';
import { type RegisterEntry, registerOf } from '@/engine/privacy/register';
import type { Pairing } from './builds';

/** Personal data in an asset that did not hold it. A report, which has no columns, is named whole. */
export interface Exposure extends Place {
  /** Such as "an email address". */
  holds: string;
  /** Where it is read from, if lineage says. */
  from: Place | null;
}

/** The personal columns that the head carries into an asset that did not hold them. */
export function findExposed(pairing: Pairing, policy: Policy): Exposure[] {
  const [base, head] = [pairing.base.stored, pairing.head.stored];
  const [before, after] = [new PersonalData(base, policy), new PersonalData(head, policy)];
  const formerOf = memoize((asset: Asset): Asset | null => {
    const own = counterpartIn(pairing.head.own, asset);
    const paired = own && pairing.baseOf(own);
    return counterpartIn(base, paired ?? asset) ?? null;
  });
  const previousColumn = ({ asset, name }: Column): Column | undefined => {
    const former = formerOf(asset);
    return former ? pairing.columnIn(former, name) : undefined;
  };

  function wasHeld(asset: Asset, column: Column): boolean {
    const former = formerOf(asset);
    if (!former) return false;
    const namesake = column.asset === asset ? previousColumn(column) : undefined;
    const roots = after.rootsOf(column).map(previousColumn);
    if (roots.every((root) => root && before.rootsIn(former).has(root))) return true;
    if (!namesake) return false;
    // Where the base knows no source of it, or a source has been renamed, nothing shows that it has changed.
    if (base.edgesInto(namesake).length === 0) return !before.isConstant(namesake);
    if (before.entries.has(namesake)) return roots.every((root) => !root || before.rootsIn(former).has(root));
    // It is the same value as before, which only a new label or a new neighbour shows to be personal.
    const formerRoots = before.rootsOf(namesake);
    return (
      roots.every((root) => root && formerRoots.includes(root)) &&
      before.isPlain(namesake) === after.isPlain(column)
    );
  }

  const exposureOf = (at: Vertex, entry: RegisterEntry, from: Column | undefined): Exposure => ({
    ...placeOf(at),
    holds: entry.detail,
    from: from ? placeOf(from) : null,
  });
  const inTables = [...after.entries.values()]
    .filter(({ column }) => after.isCarried(column) && !wasHeld(column.asset, column))
    .map((entry) => {
      const sources = after.sourcesOf(entry.column);
      return exposureOf(entry.column, entry, sources.find((from) => after.entries.has(from)) ?? sources[0]);
    });
  const inReports = [...after.entries.values()].flatMap((entry) =>
    head
      .edgesOutOf(entry.column)
      .filter((edge) => isShown(edge) && !wasHeld(edge.to as Asset, entry.column))
      .map(({ to }) => exposureOf(to, entry, entry.column)),
  );
  return [...inTables, ...uniqueBy(inReports, ({ asset }) => asset)];
}

/** A field of a chart or a dashboard, or the source of a feature. */
function isShown({ to, kind }: Edge): boolean {
  return !isColumn(to) && to.kind !== 'dataset' && to.presence === 'live' && kind !== 'indirect';
}

/** One side's personal columns, and where their values start. */
class PersonalData {
  readonly entries: ReadonlyMap<Column, RegisterEntry>;
  private readonly origins = new Origins((column) => this.sourcesOf(column));

  constructor(
    private readonly catalog: Catalog,
    policy: Policy,
  ) {
    const gone = unselectedColumnsOf(catalog);
    // A key alone says nothing of a person, and nearly every new table has one.
    const held = registerOf(catalog, policy).filter(
      ({ dataClass, column }) => dataClass !== 'key' && !gone.has(column) && !this.isConstant(column),
    );
    this.entries = new Map(held.map((entry) => [entry.column, entry]));
  }

  sourcesOf(column: Column): Column[] {
    return this.catalog.edgesInto(column).map(({ from }) => from);
  }

  /** The personal ones among them, since a new constant or flag in an expression exposes nothing. */
  rootsOf(column: Column): readonly Column[] {
    const roots = this.origins.of(column);
    const personal = roots.filter((root) => this.entries.has(root));
    return personal.length > 0 ? personal : roots;
  }

  readonly rootsIn = memoize((asset: Asset): ReadonlySet<Column> => {
    const shown = this.catalog.edgesIntoAsset(asset).filter(isShown);
    const held = [...asset.columns, ...shown.map(({ from }) => from)].filter((column) =>
      this.entries.has(column),
    );
    return new Set(held.flatMap((column) => this.origins.of(column)));
  });

  /** It comes from another asset. With only table-level lineage, any column may. */
  isCarried(column: Column): boolean {
    return this.catalog.edgesInto(column).length > 0 || this.catalog.sourcesOf(column.asset).length > 0;
  }

  /** Its SQL fills it from no column. */
  isConstant(column: Column): boolean {
    const facts = this.catalog.sqlFacts.get(column.asset) ?? [];
    return (
      this.catalog.edgesInto(column).length === 0 &&
      facts.some(({ outputs }) => outputs.some((output) => output.column === column))
    );
  }

  isPlain(column: Column): boolean {
    return this.catalog.edgesInto(column).some((edge) => isCopy(this.catalog, edge));
  }
}
