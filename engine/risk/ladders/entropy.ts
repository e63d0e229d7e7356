/**
 * Non-uniform entropy in bits: the sum, over a column's rows, of -log2(rows with its value / rows with its
 * generalised value). That needs only how many rows have each value before, and each value after.
 */
export function entropyLoss(countsBefore: Iterable<number>, countsAfter: Iterable<number>): number {
  return Math.max(0, weightedLog(countsAfter) - weightedLog(countsBefore));
}

/** The share of the information that is kept. `fullLoss` is the loss with every column at its coarsest. */
export function utilityOf(loss: number, fullLoss: number): number {
  return fullLoss === 0 ? 1 : 1 - loss / fullLoss;
}

/** Summed from the smallest count up. A database returns groups in any order, which would change the last digit. */
function weightedLog(counts: Iterable<number>): number {
  const times = new Map<number, number>();
  for (const count of counts) if (count > 1) times.set(count, (times.get(count) ?? 0) + 1);
  return [...times]
    .sort(([a], [b]) => a - b)
    .reduce((sum, [count, often]) => sum + often * count * Math.log2(count), 0);
}
