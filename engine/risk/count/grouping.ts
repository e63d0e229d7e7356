/** A column as whole numbers from 0 to `cardinality` - 1, in which equal values have equal codes. */
export interface Coded {
  codes: Int32Array;
  cardinality: number;
  /** The code that stands for no value, where that is not counted as one. */
  blank?: number;
}

/** With `recode`, each code is looked up in it first, and `cardinality` describes what comes out. */
export interface GroupingKey extends Coded {
  recode?: Int32Array;
}

/** A table of this many slots stays in the processor's cache. */
const SMALL_RANGE = 1 << 20;

/**
 * Gives rows that agree on every key the same code, in a few passes over typed arrays and with no hashing.
 * It is quickest on rows that are in order of the key with the most values.
 */
export function groupRows(keys: readonly GroupingKey[], length: number): Coded {
  const codes = new Int32Array(length);
  let range = 1;
  let hasGaps = true;
  for (const key of keys.toSorted((a, b) => a.cardinality - b.cardinality)) {
    if (key.cardinality === 1) continue;
    hasGaps = range * key.cardinality <= Math.min(SMALL_RANGE, length * 4);
    range = (hasGaps ? appendDigit : splitBy)(codes, range, key);
  }
  return { codes, cardinality: hasGaps ? closeGaps(codes, range) : range };
}

/** How many rows have each code. A row with a weight stands for that many. */
export function tally({ codes, cardinality }: Coded, weights?: Int32Array): Int32Array {
  const totals = new Int32Array(cardinality);
  for (let row = 0; row < codes.length; row++) {
    const code = codes[row] ?? 0;
    totals[code] = (totals[code] ?? 0) + (weights ? (weights[row] ?? 0) : 1);
  }
  return totals;
}

/** The first row that has each code. */
export function firstRows({ codes, cardinality }: Coded): Int32Array {
  const firsts = new Int32Array(cardinality);
  for (let row = codes.length - 1; row >= 0; row--) firsts[codes[row] ?? 0] = row;
  return firsts;
}

export function takeRows({ codes, cardinality, blank }: Coded, rows: Int32Array): Coded {
  return { codes: lookUp(codes, rows), cardinality, blank };
}

/** Numbers values in the order in which they first come. */
export function codesOf<Value>(values: readonly Value[]): Coded & { distinct: Value[] } {
  const seen = new Map<Value, number>();
  const codes = new Int32Array(values.length);
  values.forEach((value, at) => {
    const code = seen.get(value) ?? seen.size;
    if (code === seen.size) seen.set(value, code);
    codes[at] = code;
  });
  return { codes, cardinality: seen.size, distinct: [...seen.keys()] };
}

/** How many different values of `column` each group holds. */
export function countDistinct(groups: Coded, column: Coded): Int32Array {
  const { codes, blank } = column;
  const rows = firstRows(groupRows([groups, column], groups.codes.length));
  return tally(takeRows(groups, blank === undefined ? rows : rows.filter((row) => codes[row] !== blank)));
}

/** Rows that name nobody are still somebody's, and cannot be shown to be anyone else's. */
export function countPeople(groups: Coded, person: Coded): Int32Array {
  return countDistinct(groups, person).map((size) => Math.max(1, size));
}

function lookUp(table: Int32Array, indexes: Int32Array): Int32Array {
  const found = new Int32Array(indexes.length);
  for (let at = 0; at < indexes.length; at++) found[at] = table[indexes[at] ?? 0] ?? 0;
  return found;
}

// Each of these rewrites `codes`, which run from 0 to below `range`, and returns their new range.

/** Treats a row's value as one more digit of its code. Some codes may go unused. */
function appendDigit(
  codes: Int32Array,
  range: number,
  { codes: values, cardinality, recode }: GroupingKey,
): number {
  for (let row = 0; row < codes.length; row++) {
    const value = values[row] ?? 0;
    codes[row] = (codes[row] ?? 0) * cardinality + (recode ? (recode[value] ?? 0) : value);
  }
  return range * cardinality;
}

/** Visits the rows of one value at a time, and gives a new code to each old one that it meets among them. */
function splitBy(codes: Int32Array, range: number, key: GroupingKey): number {
  const values = key.recode ? lookUp(key.recode, key.codes) : key.codes;
  const order = isSorted(values) ? null : sortRows({ codes: values, cardinality: key.cardinality });
  const latest = new Int32Array(range).fill(-1);
  let next = 0;
  for (let at = 0, value = -1, firstOfValue = 0; at < codes.length; at++) {
    const row = order ? (order[at] ?? 0) : at;
    if (values[row] !== value) {
      value = values[row] ?? 0;
      firstOfValue = next;
    }
    const old = codes[row] ?? 0;
    if ((latest[old] ?? 0) < firstOfValue) latest[old] = next++;
    codes[row] = latest[old] ?? 0;
  }
  return next;
}

function closeGaps(codes: Int32Array, range: number): number {
  const renamed = new Int32Array(range).fill(-1);
  let next = 0;
  for (let row = 0; row < codes.length; row++) {
    const old = codes[row] ?? 0;
    if (renamed[old] === -1) renamed[old] = next++;
    codes[row] = renamed[old] ?? 0;
  }
  return next;
}

function isSorted(values: Int32Array): boolean {
  for (let row = 1; row < values.length; row++) if ((values[row] ?? 0) < (values[row - 1] ?? 0)) return false;
  return true;
}

/** The rows in order of their codes, by a counting sort. */
export function sortRows(column: Coded): Int32Array {
  const { codes } = column;
  const starts = tally(column);
  for (let code = 0, start = 0; code < starts.length; code++) {
    const size = starts[code] ?? 0;
    starts[code] = start;
    start += size;
  }
  const rows = new Int32Array(codes.length);
  for (let row = 0; row < codes.length; row++) {
    const code = codes[row] ?? 0;
    const at = starts[code] ?? 0;
    rows[at] = row;
    starts[code] = at + 1;
  }
  return rows;
}
