import { formatDay } from '@/engine/base/duration';
import type { SchemaVersion } from '@/engine/catalog/aspects/schema-history';
import type { PreviousColumn } from './previous-column';

type Recorded = PreviousColumn['recorded'];

/** The user under whom DataHub writes when ingestion runs inside it, or nobody has signed in. */
const SYSTEM = /^(__datahub_system|datahub system|unknown)$/i;

/** When a change between two versions reached DataHub. With versions between them, its author is not known. */
export function recordedBetween(
  older: SchemaVersion | undefined,
  newer: SchemaVersion | undefined,
): Recorded {
  const steps = (newer?.version ?? 0) - (older?.version ?? 1);
  if (!newer?.at || steps < 1) return undefined;
  return { at: newer.at, by: (steps === 1 && newer.by) || null, isExact: steps === 1 };
}

/** DataHub knows who sent it the schema, who need not be whoever altered the table. */
export function describeRecorded({ at, by, isExact }: NonNullable<Recorded>): string {
  const day = formatDay(at);
  if (!isExact) return `DataHub recorded the change on or before ${day}.`;
  if (by === null) return `DataHub recorded the change on ${day}.`;
  return `${SYSTEM.test(by) ? 'Ingestion' : by} sent the change to DataHub on ${day}.`;
}
