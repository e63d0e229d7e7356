import { isPresent } from '@/engine/base/collections';
import { factsOf } from '@/engine/catalog/aspects/urn';
import { lookupOf } from '@/engine/catalog/column-lookup';
import { walk } from '@/engine/catalog/graph/walk';
import { type Place, placeOf } from '@/engine/catalog/place';
import type { Catalog } from '@/engine/catalog/types';
import { DETECTORS } from '@/engine/detectors';
import type { Finding } from '@/engine/findings/finding';
import { matchesAsset, matchesColumn } from '@/engine/policy/exception-patterns';
import type { Policy } from '@/engine/policy/policy';
import { resolveExceptions } from '@/engine/policy/resolve-exceptions';
import { PII_DETECTOR } from '@/engine/privacy/register';
import type { Cause } from './causes';

/** Places where somebody wants a detector to go on looking. */
interface Watch {
  detector: string;
  places: Place[];
}

/** Its places are all that it last named, and all that its approvals were to fix. It may have been fixed since. */
export type ApprovedFinding = Watch & Pick<Finding, 'id'>;

export function forcedIn(catalog: Catalog, { exceptions }: Policy): Watch[] {
  const forced = exceptions.filter(({ action }) => action === 'force');
  return resolveExceptions(catalog, forced, DETECTORS, Date.now()).rulings.map(
    ({ exception, at, other }) => ({
      detector: exception.detector,
      places: [at, other].filter(isPresent).map(placeOf),
    }),
  );
}

/** An asset that has gone is still known by its URN. */
export function coversAsset(catalog: Catalog, cause: Cause, urn: string): boolean {
  return matchesAsset(catalog.byUrn.get(urn) ?? { urn, name: factsOf(urn).name, aliases: [] }, cause.asset);
}

export function coversColumn({ columns }: Cause, name: string): boolean {
  return columns.some((pattern) => matchesColumn(name, pattern));
}

/** By its names alone. Only a scan can say whether the finding really goes. */
export function coversFinding(
  catalog: Catalog,
  cause: Cause,
  { detector, asset, columns }: Finding,
): boolean {
  return (
    detector === cause.detector &&
    (cause.columns.length === 0 ||
      (columns.length > 0 && columns.every((name) => coversColumn(cause, name)))) &&
    coversAsset(catalog, cause, asset)
  );
}

/** No scan shows that a fixed finding would be missed if it came back, so none of its places may be covered. */
export function mayHide(catalog: Catalog, cause: Cause, watches: readonly Watch[]): boolean {
  const isOfColumns = cause.columns.length > 0;
  // A column that is declared not personal also leaves the register, which other detectors read.
  const reachesAll = isOfColumns && cause.detector === PII_DETECTOR;
  const places = watches.flatMap(({ detector, places }) =>
    reachesAll || detector === cause.detector ? places : [],
  );
  if (!isOfColumns) return places.some(({ asset }) => coversAsset(catalog, cause, asset));
  return [...places, ...upstreamOf(catalog, places)].some(
    ({ asset, column }) =>
      column !== null && coversColumn(cause, column) && coversAsset(catalog, cause, asset),
  );
}

/** An exception for a column clears its copies too, whatever they are called. */
function upstreamOf(catalog: Catalog, places: readonly Place[]): Place[] {
  const columns = places.flatMap(({ asset, column }) => {
    const table = catalog.byUrn.get(asset);
    return (table && column !== null && lookupOf(table).find(column)) || [];
  });
  const trail = walk(columns, (column) =>
    catalog.edgesInto(column).flatMap(({ kind, from }) => (kind === 'indirect' ? [] : from)),
  );
  return [...trail.keys()].map(placeOf);
}
