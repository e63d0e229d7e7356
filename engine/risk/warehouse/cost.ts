/** What one query would be billed for, from a dry run. */
export interface Cost {
  /** Null where the warehouse withholds them, as BigQuery does under row-level security. */
  bytes: number | null;
  maxBytes: number;
}

const UNITS = ['bytes', 'kB', 'MB', 'GB', 'TB', 'PB'];

export const isOverCap = ({ bytes, maxBytes }: Cost): boolean => bytes !== null && bytes > maxBytes;

/** `queries` is the most that will be sent, each of which reads the same columns. */
export function describeCost(cost: Cost, queries = 1): string {
  const cap = `policy's warehouse.maxGigabytes allows ${describeBytes(cost.maxBytes)} a query`;
  if (cost.bytes === null) return `The warehouse does not say how much the query reads. The ${cap}.`;
  const bytes = describeBytes(cost.bytes);
  if (isOverCap(cost)) return `The query would read ${bytes}, and the ${cap}.`;
  if (queries === 1) return `The query reads ${bytes}. The ${cap}.`;
  return `At most ${queries} queries read up to ${bytes} each, or ${describeBytes(cost.bytes * queries)} in all. The ${cap}.`;
}

function describeBytes(bytes: number): string {
  const rounded = Number(bytes.toPrecision(3));
  const unit = Math.max(
    0,
    UNITS.findLastIndex((_, at) => rounded >= 1000 ** at),
  );
  return `${rounded / 1000 ** unit} ${UNITS[unit]}`;
}
