import { count } from '@/engine/base/prose';
import type { ColumnType } from '@/engine/catalog/types';
import { parseType, type SqlType } from './sql-type';

export type TypeChange =
  | { verdict: 'same' | 'widens' | 'unknown' }
  /** `harm` is a clause, such as "the time zone is lost". */
  | { verdict: 'narrows' | 'changes-family'; harm: string };

export interface Typed {
  nativeType: string | null;
  /** DataHub's coarse class, which decides where a native type cannot be read. */
  type: ColumnType;
}

const SAME: TypeChange = { verdict: 'same' };
const WIDENS: TypeChange = { verdict: 'widens' };
const UNKNOWN: TypeChange = { verdict: 'unknown' };

const NOUNS: Record<SqlType['family'] | Exclude<ColumnType, 'unknown'>, string> = {
  text: 'text',
  string: 'text',
  bytes: 'bytes',
  exact: 'a number',
  float: 'a number',
  number: 'a number',
  timestamp: 'a timestamp',
  time: 'a time of day',
  date: 'a date',
  boolean: 'a boolean',
  uuid: 'a UUID',
  json: 'JSON',
  array: 'an array',
  struct: 'a struct',
  map: 'a map',
  nested: 'a nested value',
};

/** Whether every value of the old type survives in the new one. `grammar` is a Dialect's. */
export function compareTypes(before: Typed, after: Typed, grammar: string): TypeChange {
  const [from, to] = [before.nativeType, after.nativeType];
  if (from && from.toLowerCase() === to?.toLowerCase()) return SAME;
  const [old, fresh] = [from && parseType(from, grammar), to && parseType(to, grammar)];
  if (old && fresh) return compareParsed(old, fresh);
  if (before.type === after.type) return from === to || before.type === 'nested' ? SAME : UNKNOWN;
  if (before.type === 'unknown' || after.type === 'unknown') return UNKNOWN;
  return changesFamily(before.type, after.type);
}

function compareParsed(old: SqlType, fresh: SqlType): TypeChange {
  if (old.family === 'exact' && fresh.family === 'exact') return compareExact(old, fresh);
  if (old.family === 'float' && fresh.family === 'float')
    return judge([old.digits, fresh.digits, `only about ${fresh.digits} digits are kept`]);
  if (old.family === 'float' && fresh.family === 'exact') {
    if (fresh.bound === Infinity) return WIDENS;
    return fresh.bound === null ? UNKNOWN : narrows('values are rounded, and very large ones no longer fit');
  }
  if (old.family === 'exact' && fresh.family === 'float') {
    if (old.bound === null) return UNKNOWN;
    const fits = old.bound * 10 ** old.scale <= 10 ** fresh.digits;
    return fits ? WIDENS : narrows(`only about ${fresh.digits} digits are kept`);
  }
  if (old.family === 'date' && fresh.family === 'timestamp') return WIDENS;
  if (old.family === 'timestamp' && fresh.family === 'date') return narrows('the time of day is lost');
  if (old.family !== fresh.family) return changesFamily(old.family, fresh.family);

  if ('length' in old && 'length' in fresh) {
    if (old.length === null || fresh.length === null) return old.length === fresh.length ? SAME : UNKNOWN;
    const most = count(fresh.length, fresh.family === 'text' ? 'character' : 'byte');
    return judge([old.length, fresh.length, `values longer than ${most} no longer fit`]);
  }
  if ('hasZone' in old && 'hasZone' in fresh) {
    return judge(
      [Number(old.hasZone), Number(fresh.hasZone), 'the time zone is lost'],
      [old.precision, fresh.precision, 'fractions of a second are lost'],
    );
  }
  if ('element' in old && 'element' in fresh)
    return old.element && fresh.element ? compareParsed(old.element, fresh.element) : UNKNOWN;
  // The fields of a struct or a map are columns of their own, and are compared as such.
  return SAME;
}

type Exact = Extract<SqlType, { family: 'exact' }>;

function compareExact(old: Exact, fresh: Exact): TypeChange {
  if (old.bound === null || fresh.bound === null) return old.bound === fresh.bound ? SAME : UNKNOWN;
  const rounding = fresh.scale > 0 ? `values are rounded to ${count(fresh.scale, 'decimal place')}` : null;
  const change = judge(
    [old.scale, fresh.scale, rounding ?? 'fractions are lost'],
    [old.bound, fresh.bound, 'large values no longer fit'],
    [Number(old.isSigned), Number(fresh.isSigned), 'negative values no longer fit'],
  );
  return change.verdict === 'narrows' && fresh.isAssumed ? UNKNOWN : change;
}

/** A type narrows if any one of its limits shrinks, whatever the others gain. */
function judge(...limits: [before: number, after: number, harm: string][]): TypeChange {
  const harms = limits.filter(([before, after]) => after < before).map(([, , harm]) => harm);
  if (harms.length > 0) return narrows(harms.join(' and '));
  return limits.some(([before, after]) => after > before) ? WIDENS : SAME;
}

function narrows(harm: string): TypeChange {
  return { verdict: 'narrows', harm };
}

function changesFamily(from: keyof typeof NOUNS, to: keyof typeof NOUNS): TypeChange {
  return { verdict: 'changes-family', harm: `readers that expect ${NOUNS[from]} get ${NOUNS[to]}` };
}
