import type { Aspect } from './schemas';

const EARLIEST = Date.UTC(1990, 0);
const LATEST = Date.UTC(2200, 0);

const SCHEMA_OPERATION = /alter|drop|rename|grant|revoke|comment|schema/i;
const WITHOUT_ZONE = /\d[T ]\d\d:\d\d(:[\d.]+)?$/;

/**
 * Milliseconds since 1970, or null for what only stands in for a time: DataHub writes 0 for "unknown",
 * dbt writes the year 1 for an empty table, and some emitters send seconds.
 */
export function plausibleTime(value: unknown): number | null {
  // JavaScript would read a time with no zone as local, and a scan must not depend on the machine.
  const time = typeof value === 'string' ? Date.parse(WITHOUT_ZONE.test(value) ? `${value}Z` : value) : value;
  return typeof time === 'number' && time >= EARLIEST && time <= LATEST ? time : null;
}

/** When an operation changed the data, or null if it changed only the schema or does not say. */
export function dataChangeOf(operation: Aspect<'operation'> | undefined): number | null {
  const isAboutSchema = SCHEMA_OPERATION.test(
    `${operation?.operationType} ${operation?.customOperationType}`,
  );
  return isAboutSchema ? null : plausibleTime(operation?.lastUpdatedTimestamp);
}
