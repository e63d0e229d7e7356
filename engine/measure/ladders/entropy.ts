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

function weightedLog(counts: Iterable<number>): number {
  let sum = 0;
  for (const count of counts) if (count > 1) sum += count * Math.log2(count);
  return sum;
}
