import { type Dialect, dialectNamed } from '@/engine/sql/dialects';

/** A native type, reduced to which values it can hold. A limit is null where the spelling does not give it. */
export type SqlType =
  | { family: 'text' | 'bytes'; length: number | null }
  /** Whole numbers and decimals, whose values lie below `bound`. */
  | { family: 'exact'; bound: number | null; scale: number; isSigned: boolean; isAssumed?: boolean }
  /** `digits` is how many decimal digits survive a round trip. */
  | { family: 'float'; digits: number }
  /** `precision` is in digits of a second. */
  | { family: 'timestamp' | 'time'; precision: number; hasZone: boolean }
  | { family: 'array'; element: SqlType | null }
  | { family: 'boolean' | 'date' | 'uuid' | 'json' | 'struct' | 'map' };

interface Spelling {
  /** Without arguments and modifiers, such as `timestamp with time zone`. */
  name: string;
  sizes: number[];
  text: string;
  rules: Dialect['types'];
}

const MAX_SPELLING_LENGTH = 200;
const SINGLE = { family: 'float', digits: 6 } as const;
const DOUBLE = { family: 'float', digits: 15 } as const;

const INTEGER_BITS: [RegExp, number][] = [
  [/^(u?tinyint|byteint|byte|int1)$/, 8],
  [/^(u?smallint|short|smallserial|int2|u?int16)$/, 16],
  [/^mediumint$/, 24],
  [/^(u?int|u?integer|serial|int4|u?int32)$/, 32],
  [/^(u?bigint|long|bigserial|u?int8|u?int64)$/, 64],
  [/^(u?hugeint|largeint|u?int128)$/, 128],
];

const TEXT_SIZES = new Map([
  ['tiny', 2 ** 8 - 1],
  ['', 2 ** 16 - 1],
  ['medium', 2 ** 24 - 1],
  ['long', 2 ** 32 - 1],
]);

const PLAIN_FAMILIES: [RegExp, SqlType][] = [
  [/^bool(ean)?$/, { family: 'boolean' }],
  [/^date(32)?$/, { family: 'date' }],
  [/^(uuid|uniqueidentifier)$/, { family: 'uuid' }],
  [/^(jsonb?|variant|super)$/, { family: 'json' }],
];

/** Reads a type as a warehouse, dbt or SQLAlchemy spells it. `grammar` is a Dialect's. Null for one that it does not know. */
export function parseType(nativeType: string, grammar: string): SqlType | null {
  const text = nativeType.trim().toLowerCase();
  if (/^(struct|record|row|object)\b/.test(text) && !text.endsWith('[]')) return { family: 'struct' };
  if (/^map(type)?\b/.test(text)) return { family: 'map' };
  if (text.length > MAX_SPELLING_LENGTH)
    return /^array\b|\[\]$/.test(text) ? { family: 'array', element: null } : null;

  const wrapped = /^(?:nullable|lowcardinality)\((.*)\)$/.exec(text)?.[1];
  if (wrapped) return parseType(wrapped, grammar);
  const array = /^array(?:\s*[<(](.*)[>)])?$|^(.*)\[\d*\]$/.exec(text);
  if (array) return { family: 'array', element: parseType(array[1] ?? array[2] ?? '', grammar) };

  const name = text
    .replace(/\(.*\)/, ' ')
    .replace(/\b(unsigned|zerofill|not null|(collate|character set) .*)/g, '')
    .replace(/\s+/g, ' ')
    .trim();
  const sizes = [...text.matchAll(/[(,=]\s*(-?\d+|max)\b/g)].map(([, size]) =>
    size === 'max' ? Infinity : Number(size),
  );
  const rules = dialectNamed(grammar).types;
  const synonym = Object.hasOwn(rules.synonyms, name) ? rules.synonyms[name] : undefined;
  const spelling = { name: synonym ?? name, sizes, text, rules };
  return (
    asInteger(spelling) ??
    asDecimal(spelling) ??
    asFloat(spelling) ??
    asString(spelling) ??
    asTime(spelling) ??
    PLAIN_FAMILIES.find(([pattern]) => pattern.test(name))?.[1] ??
    null
  );
}

function asInteger({ name, text, rules }: Spelling): SqlType | undefined {
  const named = INTEGER_BITS.find(([pattern]) => pattern.test(name))?.[1];
  if (named === undefined) return undefined;
  if (rules.onlyInteger === 'decimal') return decimal(38, 0);
  if (rules.onlyInteger === 'int64') return { family: 'exact', bound: 2 ** 63, scale: 0, isSigned: true };
  // Postgres counts bytes in `int8`, but has no `uint8`.
  const bits = name === 'uint8' ? 8 : named;
  const isSigned = !name.startsWith('u') && !text.includes('unsigned');
  return { family: 'exact', bound: 2 ** (isSigned ? bits - 1 : bits), scale: 0, isSigned };
}

function asDecimal({ name, sizes: [precision, scale = 0], rules }: Spelling): SqlType | undefined {
  if (!/^(dec|(big)?decimal|(big)?numeric|number)$/.test(name)) return undefined;
  if (precision !== undefined) return decimal(precision, scale);
  const bare = name.startsWith('big') ? ([76, 38] as const) : rules.bareDecimal;
  if (!bare) return { family: 'exact', bound: null, scale: 0, isSigned: true };
  return { ...decimal(bare[0], bare[1]), isAssumed: !rules.isBareDecimalSure };
}

function decimal(precision: number, scale: number): SqlType & { family: 'exact' } {
  const bound = precision === Infinity ? Infinity : 10 ** (precision - scale);
  return { family: 'exact', bound, scale, isSigned: true };
}

function asFloat({ name, sizes: [bits], rules }: Spelling): SqlType | undefined {
  if (/^(double( precision)?|float8|float64|binary_double)$/.test(name)) return DOUBLE;
  if (!/^(float|real|float4|float32|binary_float)$/.test(name)) return undefined;
  if (rules.doubles === 'all') return DOUBLE;
  if (name !== 'float') return SINGLE;
  if (bits !== undefined) return bits > 24 ? DOUBLE : SINGLE;
  return rules.doubles === 'float' ? DOUBLE : SINGLE;
}

function asString({ name, sizes: [size], rules }: Spelling): SqlType | undefined {
  const isText =
    /^(n?(var)?char2?|(national )?char(acter)?( varying)?|bpchar|(fixed)?string|str|n?clob|\w*text)$/;
  const isBytes = /^((var)?binary|bytes|bytea|varbyte|\w*blob)$/;
  const family = (isText.test(name) && 'text') || (isBytes.test(name) && 'bytes');
  if (!family) return undefined;
  if (size !== undefined)
    return { family, length: size < 0 || size >= rules.maxTextLength ? Infinity : size };
  const namedSize = rules.hasSizedText ? /^(\w*)(?:text|blob)$/.exec(name)?.[1] : undefined;
  if (namedSize !== undefined) return { family, length: TEXT_SIZES.get(namedSize) ?? null };
  // Where a length is required or defaults to a short one, a connector has probably left it out.
  const isUnstated = /^n?char(acter)?$/.test(name) || (name.includes('var') && rules.needsVarcharLength);
  return { family, length: isUnstated ? null : Infinity };
}

function asTime({ name, sizes: [digits], text, rules }: Spelling): SqlType | undefined {
  const [, kind, suffix = ''] =
    /^(timestamp|datetime|time)(2|64|offset|_?[ln]?tz| with(?:out)? (?:local )?time zone)?$/.exec(name) ?? [];
  if (!kind) return undefined;
  const isZonedByDefault = name === 'timestamp' && rules.isTimestampZoned;
  const hasZone =
    isZonedByDefault || /^(offset|_?l?tz| with )/.test(suffix) || text.includes('timezone=true');
  const usual = (name === 'datetime' ? rules.datetimeDigits : null) ?? rules.secondDigits;
  return { family: kind === 'time' ? 'time' : 'timestamp', precision: digits ?? usual, hasZone };
}
