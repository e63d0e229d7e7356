import { groupBy } from '@/engine/base/collections';
import { lookupOf } from '@/engine/catalog/column-lookup';
import { assetsCalled } from '@/engine/catalog/graph/resolve-asset';
import type { Asset, Catalog, Vertex } from '@/engine/catalog/types';
import type { Exception } from './exception-policy';

/** A detector's name, and what its exceptions may refer to. */
export interface ExceptionScope {
  name: string;
  /** Its exceptions may name a pair of tables. */
  judgesPairs?: boolean;
  /** An exception may suppress a column that its table no longer has. */
  judgesGoneColumns?: boolean;
}

/** An exception, with the places that it names in one catalog. */
export interface Ruling {
  exception: Exception;
  at: Vertex;
  other: Asset | null;
  /** It names a column that is gone, and `at` is its table. */
  isGone?: boolean;
}

/** One detector's exceptions. */
export class Exceptions {
  readonly forced: readonly Ruling[];
  readonly suppressing: readonly Ruling[];
  private readonly suppressed: ReadonlyMap<Vertex, Ruling[]>;

  constructor(rulings: readonly Ruling[] = []) {
    this.forced = rulings.filter(({ exception }) => exception.action === 'force');
    this.suppressing = rulings.filter(({ exception }) => exception.action === 'suppress');
    this.suppressed = groupBy(this.suppressing, ({ at }) => at);
  }

  suppresses(place: Vertex): boolean {
    return this.suppressed.get(place)?.some(({ other, isGone }) => other === null && !isGone) ?? false;
  }

  suppressesColumn(asset: Asset, name: string): boolean {
    const isNamed = ({ isGone, exception }: Ruling): boolean =>
      Boolean(isGone) && exception.column?.toLowerCase() === name.toLowerCase();
    return (
      asset.columns.some((column) => column.name === name && this.suppresses(column)) ||
      (this.suppressed.get(asset)?.some(isNamed) ?? false)
    );
  }

  suppressesPair(a: Asset, b: Asset): boolean {
    const names = (at: Asset, partner: Asset): boolean =>
      this.suppressed.get(at)?.some(({ other }) => other === partner) ?? false;
    return names(a, b) || names(b, a);
  }
}

/** The places that an exception names, or why they cannot be told. */
export function resolveException(
  catalog: Catalog,
  exception: Exception,
  detector: ExceptionScope,
): Ruling | string {
  if (exception.other !== undefined && !detector.judgesPairs) return 'that detector does not judge pairs';
  const find = (reference: string): Asset | string => {
    const [asset, second] = assetsCalled(catalog, reference);
    if (second) return `several assets are called ${reference}`;
    return asset ?? `no asset is called ${reference}`;
  };
  const asset = find(exception.asset);
  const other = exception.other === undefined ? null : find(exception.other);
  if (typeof asset === 'string') return asset;
  if (typeof other === 'string') return other;
  if (other === asset) return `it pairs ${asset.name} with itself`;
  const at = exception.column === undefined ? asset : lookupOf(asset).find(exception.column);
  if (at) return { exception, at, other };
  if (detector.judgesGoneColumns && exception.action === 'suppress')
    return { exception, at: asset, other, isGone: true };
  return `${asset.name} has no column ${exception.column}`;
}
