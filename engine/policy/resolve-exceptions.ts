import { isCalled } from '@/engine/catalog/column-references';
import { dateIn, dateShardsOf, redated } from '@/engine/catalog/date-shards';
import type { Catalog } from '@/engine/catalog/types';
import { DETECTORS } from '@/engine/detectors';
import { correctedColumn } from '@/engine/privacy/claims';
import { describeSubject } from './edit-exceptions';
import { type Exception, isInForce } from './exception-policy';
import { type Ruling, resolveException } from './exceptions';
import type { Policy } from './policy';

/** The places that the policy's exceptions name, and a sentence for each exception or class that names none. */
export function resolveExceptions(
  catalog: Catalog,
  { exceptions, pii }: Policy,
  today: number,
): { rulings: Ruling[]; problems: string[] } {
  const problems = pii.classes
    .filter((entry) => !correctedColumn(catalog, entry))
    .map(
      (entry) =>
        `The class of ${describeSubject(entry)} was not applied, because that names no column, or several.`,
    );
  const rulings = exceptions
    .filter((one) => isInForce(one, today))
    .flatMap((exception) => {
      const detector = DETECTORS.find(({ name }) => name === exception.detector);
      const outcomes = detector
        ? forEveryShard(catalog, exception).map((one) => resolveException(catalog, one, detector))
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
