import { entityTypeOf, factsOf } from '@/engine/catalog/aspects/urn';
import { platformName } from '@/engine/catalog/platforms';
import type { Exception } from './exception-policy';

/** A later exception replaces an earlier one for the same detector and place. */
export function withExceptions(current: readonly Exception[], added: readonly Exception[]): Exception[] {
  return [...new Map([...current, ...added].map((exception) => [subjectKey(exception), exception])).values()];
}

export function subjectKey({ detector, asset, column, other }: Omit<Exception, 'action' | 'reason'>): string {
  return JSON.stringify([detector, [asset, other ?? ''].sort(), column?.toLowerCase()]);
}

/** "Snowflake db.orders.email", or "A and B" for a pair. */
export function describeSubject({
  asset,
  column,
  other,
}: Pick<Exception, 'asset' | 'column' | 'other'>): string {
  const nameOf = (reference: string): string => {
    if (entityTypeOf(reference) === null) return reference;
    const { platform, name } = factsOf(reference);
    return `${platformName(platform)} ${name}`;
  };
  if (other !== undefined) return `${nameOf(asset)} and ${nameOf(other)}`;
  return column === undefined ? nameOf(asset) : `${nameOf(asset)}.${column}`;
}

export function describeException(exception: Exception): string {
  const verb = exception.action === 'force' ? 'Force' : 'Suppress';
  return `${verb} ${exception.detector} for ${describeSubject(exception)}`;
}
