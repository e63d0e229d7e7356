/** A column as whole numbers from 0 to `cardinality` - 1, in which equal values have equal codes. */
export interface Coded {
  codes: Int32Array;
  cardinality: number;
}

/** With `recode`, each code is looked up in it first, and `cardinality` describes what comes out. */
export interface GroupingKey extends Coded {
  recode?: Int32Array;
}

/** Up to this many slots a row, a plain array beats a hash table. */
const DIRECT_SLOTS_PER_ROW = 4;

/** Gives rows that agree on every key the same code. Codes are handed out in order of first appearance. */
export function groupRows(keys: readonly GroupingKey[], length: number): Coded {
  // A row's codes are the digits of one number, which a double holds exactly up to 2^53.
  const packed = new Float64Array(length);
  let range = 1;
  for (const key of keys) {
    if (key.cardinality === 1) continue;
    if (range * key.cardinality > Number.MAX_SAFE_INTEGER) {
      const groups = renumber(packed, range);
      packed.set(groups.codes);
      range = groups.cardinality;
    }
    appendDigit(packed, key);
    range *= key.cardinality;
  }
  return renumber(packed, range);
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

export function takeRows({ codes, cardinality }: Coded, rows: Int32Array): Coded {
  const taken = new Int32Array(rows.length);
  for (let at = 0; at < rows.length; at++) taken[at] = codes[rows[at] ?? 0] ?? 0;
  return { codes: taken, cardinality };
}

/** How many different values of `column` each group holds. */
export function countDistinct(groups: Coded, column: Coded): Int32Array {
  const pairs = groupRows([groups, column], groups.codes.length);
  return tally(takeRows(groups, firstRows(pairs)));
}

function appendDigit(packed: Float64Array, { codes, cardinality, recode }: GroupingKey): void {
  for (let row = 0; row < packed.length; row++) {
    const code = codes[row] ?? 0;
    packed[row] = (packed[row] ?? 0) * cardinality + (recode ? (recode[code] ?? 0) : code);
  }
}

function renumber(packed: Float64Array, range: number): Coded {
  return range <= packed.length * DIRECT_SLOTS_PER_ROW
    ? renumberDirectly(packed, range)
    : renumberByHash(packed);
}

// In both tables a slot holds a code plus one, so that zero means free.

function renumberDirectly(packed: Float64Array, range: number): Coded {
  const slots = new Int32Array(range);
  const codes = new Int32Array(packed.length);
  let cardinality = 0;
  for (let row = 0; row < packed.length; row++) {
    const slot = (packed[row] ?? 0) | 0;
    if (slots[slot] === 0) slots[slot] = ++cardinality;
    codes[row] = (slots[slot] ?? 0) - 1;
  }
  return { codes, cardinality };
}

/** Open addressing, since a `Map` is several times slower and holds at most 2^24 keys. Overwrites `packed`. */
function renumberByHash(packed: Float64Array): Coded {
  const bits = Math.ceil(Math.log2(packed.length * 1.5 + 2));
  const slots = new Int32Array(2 ** bits);
  const codes = new Int32Array(packed.length);
  let cardinality = 0;
  for (let row = 0; row < packed.length; row++) {
    const key = packed[row] ?? 0;
    let slot = Math.imul((key | 0) ^ Math.imul(key / 2 ** 32, 0x85ebca6b), 0x9e3779b1) >>> (32 - bits);
    let code = (slots[slot] ?? 0) - 1;
    while (code >= 0 && packed[code] !== key) {
      slot = (slot + 1) & (slots.length - 1);
      code = (slots[slot] ?? 0) - 1;
    }
    if (code < 0) {
      code = cardinality++;
      slots[slot] = cardinality;
      // The rows before this one are done, so their places can hold each code's key.
      packed[code] = key;
    }
    codes[row] = code;
  }
  return { codes, cardinality };
}
