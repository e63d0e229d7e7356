import type { Mitigation } from './mitigate';
import type { Target } from './search/assess';
import type { TradeOff } from './search/trade-offs';

interface NamedTradeOff extends Omit<TradeOff, 'levels'> {
  levels: Record<string, number>;
}

/** A mitigation for scripts, with its levels keyed by column. */
export interface MitigationReport extends Omit<Mitigation, 'tradeOffs' | 'columns'> {
  best: NamedTradeOff | null;
  alternatives: NamedTradeOff[];
  target: Target;
  /** What each of a column's levels does. */
  ladders: Record<string, string[]>;
}

export function mitigationReport(
  { tradeOffs, columns, ...rest }: Mitigation,
  { k, l, maxSuppression }: Target,
): MitigationReport {
  const [best = null, ...alternatives] = tradeOffs.map((tradeOff) => ({
    ...tradeOff,
    levels: Object.fromEntries(columns.map(({ name }, at) => [name, tradeOff.levels[at] ?? 0])),
  }));
  const ladders = Object.fromEntries(columns.map(({ name, steps }) => [name, steps]));
  return { best, alternatives, target: { k, l, maxSuppression }, ladders, ...rest };
}
