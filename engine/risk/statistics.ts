/** How many groups have one size. A group is everyone who shares a combination of values. */
export interface SizeCount {
  size: number;
  groups: number;
  /**
   * A person with several rows can be in several groups, and counts once, in the smallest. Without this,
   * every member of every group counts.
   */
  members?: number;
}

export type Histogram = readonly SizeCount[];

/** Sizes and counts are of people where a column names them, and otherwise of rows. */
export interface Statistics {
  total: number;
  classes: number;
  minK: number;
  unique: number;
  belowK: number;
  /** The chance of picking the right one from a group, averaged over everyone. */
  averageRisk: number;
  highestRisk: number;
}

/** A range of group sizes. The last is open, with `to` null. */
export interface SizeBand {
  from: number;
  to: number | null;
  groups: number;
  members: number;
}

const BAND_STARTS = [1, 2, 3, 5, 10, 20, 50, 100];

export function statisticsOf(histogram: Histogram, k: number): Statistics {
  const total = membersIn(histogram);
  if (total === 0) throw new RangeError('An empty histogram has no smallest group.');
  const minK = histogram.reduce((least, { size }) => Math.min(least, size), Number.POSITIVE_INFINITY);
  return {
    total,
    classes: groupsIn(histogram),
    minK,
    unique: membersIn(histogram.filter(({ size }) => size === 1)),
    belowK: membersIn(histogram.filter(({ size }) => size < k)),
    averageRisk: histogram.reduce((sum, entry) => sum + membersOf(entry) / entry.size, 0) / total,
    highestRisk: 1 / minK,
  };
}

/** A histogram short enough to draw. One band starts at k, so that none is partly safe. */
export function bandsOf(histogram: Histogram, k: number): SizeBand[] {
  const starts = [...new Set([...BAND_STARTS, k])].sort((a, b) => a - b);
  const bands = starts.map((from, at): SizeBand => {
    const next = starts[at + 1];
    const inside = histogram.filter(({ size }) => size >= from && (next === undefined || size < next));
    const to = next === undefined ? null : next - 1;
    return { from, to, groups: groupsIn(inside), members: membersIn(inside) };
  });
  return bands.slice(0, bands.findLastIndex(({ from, groups }) => from <= k || groups > 0) + 1);
}

function membersOf({ size, groups, members }: SizeCount): number {
  return members ?? size * groups;
}

function membersIn(histogram: Histogram): number {
  return histogram.reduce((sum, entry) => sum + membersOf(entry), 0);
}

function groupsIn(histogram: Histogram): number {
  return histogram.reduce((sum, { groups }) => sum + groups, 0);
}
