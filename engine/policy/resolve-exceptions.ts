import { isCalled } from '@/engine/catalog/column-references';
import { dateIn, dateShardsOf, redated } from '@/engine/catalog/date-shards';
import type { Catalog } from '@/engine/catalog/types';
import { forEveryMatch } from './exception-patterns';
import { type Exception, isInForce } from './exception-policy';
import { type ExceptionScope, type Ruling, resolveException } from './exceptions';

/** The places that the policy's exceptions name, and a sentence for each exception that names none. */
export function resolveExceptions(
  catalog: Catalog,
  exceptions: readonly Exception[],
  detectors: readonly ExceptionScope[],
  today: number,
): { rulings: Ruling[]; problems: string[] } {
  const problems: string[] = [];
  const rulings = exceptions
    .filter((one) => isInForce(one, today))
    .flatMap((exception) => {
      const detector = detectors.find(({ name }) => name === exception.detector);
      const outcomes = detector
        ? forEveryShard(catalog, exception)
            .flatMap((one) => forEveryMatch(catalog, one))
            .map((one) => resolveException(catalog, one, detector))
        : ['there is no such detector'];
      const found = outcomes.filter((outcome) => typeof outcome !== 'string');
      if (found.length === 0)
        problems.push(`An exception for ${exception.detector} was not applied, because ${outcomes[0]}.`);
      return found;
    });
  return { rulings, problems };
}

/** What is suppressed for a date shard is suppressed for its table, also once that shard has expired. */
function forEveryShard(catalog: Catalog, exception: Exception): Exception[] {
  const { action, asset: reference, other } = exception;
  const date = dateIn(reference);
  if (action !== 'suppress' || other !== undefined || date === '') return [exception];
  const [table, rival] = dateShardsOf(catalog).tables.filter(([shard]) => {
    if (!shard) return false;
    const name = redated(reference, date, dateIn(shard.qualifiedName));
    return catalog.byUrn.get(name) === shard || isCalled(shard, name);
  });
  return table && !rival ? table.map(({ urn }) => ({ ...exception, asset: urn })) : [exception];
}
