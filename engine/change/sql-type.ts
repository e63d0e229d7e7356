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
  grammar: string;
}

const LONGEST_SPELLING = 200;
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

/** What a decimal with no arguments is, as precision and scale. In Postgres it has no limit. */
const BARE_DECIMALS = new Map<string, [number, number]>([
  ['postgresql', [Infinity, Infinity]],
  ['oracle', [Infinity, Infinity]],
  ['snowflake', [38, 0]],
  ['bigquery', [38, 9]],
  ['duckdb', [18, 3]],
  ...['redshift', 'tsql'].map((name): [string, [number, number]] => [name, [18, 0]]),
  ...['mysql', 'spark', 'databricks', 'hive'].map((name): [string, [number, number]] => [name, [10, 0]]),
]);

const LONGEST_TEXT = new Map([
  ['snowflake', 16_777_216],
  ['redshift', 65_535],
]);
const MYSQL_LENGTHS = new Map([
  ['tiny', 2 ** 8 - 1],
  ['', 2 ** 16 - 1],
  ['medium', 2 ** 24 - 1],
  ['long', 2 ** 32 - 1],
]);
const SECOND_DIGITS = new Map([
  ['snowflake', 9],
  ['tsql', 7],
  ['trino', 3],
  ['presto', 3],
  ['athena', 3],
  ['mysql', 0],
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
  if (text.length > LONGEST_SPELLING)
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
  const spelling = { name, sizes, text, grammar };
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

function asInteger({ name, text, grammar }: Spelling): SqlType | undefined {
  const named = INTEGER_BITS.find(([pattern]) => pattern.test(name))?.[1];
  if (named === undefined) return undefined;
  // These two have one integer type, under many names.
  if (grammar === 'snowflake') return decimal(38, 0);
  if (grammar === 'bigquery') return { family: 'exact', bound: 2 ** 63, scale: 0, isSigned: true };
  // Postgres counts bytes in `int8`, and ClickHouse and Arrow count bits.
  const bits = name === 'uint8' || (name === 'int8' && grammar === 'clickhouse') ? 8 : named;
  const isSigned = !/^u|unsigned/.test(text) && !(name === 'tinyint' && grammar === 'tsql');
  return { family: 'exact', bound: 2 ** (isSigned ? bits - 1 : bits), scale: 0, isSigned };
}

function asDecimal({ name, sizes: [precision, scale = 0], grammar }: Spelling): SqlType | undefined {
  if (!/^(dec|(big)?decimal|(big)?numeric|number)$/.test(name)) return undefined;
  if (precision !== undefined) return decimal(precision, scale);
  const bare = name.startsWith('big') ? ([76, 38] as const) : BARE_DECIMALS.get(grammar);
  if (!bare) return { family: 'exact', bound: null, scale: 0, isSigned: true };
  // dbt's catalog says NUMBER for every Snowflake decimal, so the default may not be the truth.
  return { ...decimal(bare[0], bare[1]), isAssumed: grammar !== 'bigquery' };
}

function decimal(precision: number, scale: number): SqlType & { family: 'exact' } {
  const bound = precision === Infinity ? Infinity : 10 ** (precision - scale);
  return { family: 'exact', bound, scale, isSigned: true };
}

function asFloat({ name, sizes: [bits], grammar }: Spelling): SqlType | undefined {
  if (/^(double( precision)?|float8|float64|binary_double)$/.test(name)) return DOUBLE;
  if (!/^(float|real|float4|float32|binary_float)$/.test(name)) return undefined;
  if (/^(snowflake|bigquery|sqlite)$/.test(grammar)) return DOUBLE;
  if (name !== 'float') return SINGLE;
  if (bits !== undefined) return bits > 24 ? DOUBLE : SINGLE;
  return /^(postgresql|redshift|tsql|oracle|teradata)$/.test(grammar) ? DOUBLE : SINGLE;
}

function asString({ name, sizes: [size], grammar }: Spelling): SqlType | undefined {
  const isText =
    /^(n?(var)?char2?|(national )?char(acter)?( varying)?|bpchar|(fixed)?string|str|n?clob|\w*text)$/;
  const isBytes = /^((var)?binary|bytes|bytea|varbyte|\w*blob)$/;
  const family = (isText.test(name) && 'text') || (isBytes.test(name) && 'bytes');
  if (!family) return undefined;
  const longest = LONGEST_TEXT.get(grammar) ?? Infinity;
  if (size !== undefined) return { family, length: size < 0 || size >= longest ? Infinity : size };
  const mysqlSize = grammar === 'mysql' ? /^(\w*)(?:text|blob)$/.exec(name)?.[1] : undefined;
  if (mysqlSize !== undefined) return { family, length: MYSQL_LENGTHS.get(mysqlSize) ?? null };
  // Where a length is required or defaults to a short one, a connector has probably left it out.
  const isUnstated =
    /^n?char(acter)?$/.test(name) || (name.includes('var') && /^(tsql|mysql|oracle|redshift)$/.test(grammar));
  return { family, length: isUnstated ? null : Infinity };
}

function asTime({ name, sizes: [digits], text, grammar }: Spelling): SqlType | undefined {
  const [, kind, suffix = ''] =
    /^(timestamp|datetime|time)(2|64|offset|_?[ln]?tz| with(?:out)? (?:local )?time zone)?$/.exec(name) ?? [];
  if (!kind) return undefined;
  const isZonedByDefault = name === 'timestamp' && /^(bigquery|spark|databricks|mysql)$/.test(grammar);
  const hasZone =
    isZonedByDefault || /^(offset|_?l?tz| with )/.test(suffix) || text.includes('timezone=true');
  const usual = name === 'datetime' && grammar === 'tsql' ? 3 : (SECOND_DIGITS.get(grammar) ?? 6);
  return { family: kind === 'time' ? 'time' : 'timestamp', precision: digits ?? usual, hasZone };
}
