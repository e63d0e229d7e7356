import { isPresent, uniqueBy } from '@/engine/base/collections';
import type { Dialect } from '@/engine/sql/dialects';
import type { Call, Term } from '@/engine/sql/term';

/** One thing that SQL does to a key, and that can be done again to the value that is looked for. */
export interface Step {
  /** A cast or a fold respells the key. An encoding, such as a hash or a prefix, makes another value of it. */
  kind: 'cast' | 'fold' | 'encoding';
  before: string;
  after: string;
  /** Of an encoding, since the same function gives other bytes in another dialect. */
  grammar?: string;
}

const FOLDS = new Set(['lower', 'upper', 'trim', 'ltrim', 'rtrim', 'btrim']);
/** Each gives two keys two results. `left` and `round` do not, and what `hash` gives depends on a type. */
export const ENCODINGS =
  /^(md5(_hex)?|sha(1|2|224|256|384|512)(_hex)?|digest|farm_fingerprint|encode|hex|to_hex|to_base64|concat|concat_ws)$/;
/** A shorter text would cut a key, and a fraction or a date would merge two. */
const ROOMY_TYPE =
  /^(text|string|uuid|(big|huge)?int(eger|64)?|decimal(\(\d+(, 0)?\))?|n?varchar2?(\((max|3[6-9]|[4-9]\d|\d{3,})\))?)$/;
/** No backslash, which dialects read differently. The parser puts `E:` in front of an escape string. */
export const SAFE_LITERAL = /^(\d+|'(?!E:)([^'\\\p{Cc}\p{Cf}]|'')*')$/u;

/** What a call does to the one argument that is no constant, or null if that cannot be repeated safely. */
export function readStep({ name, args }: Call, grammar: string): { step: Step; operand: Term } | null {
  const at = args.findIndex(({ kind }) => kind !== 'literal');
  const operand = args[at];
  const texts = args.map((arg) => (arg.kind === 'literal' ? arg.text : null)).filter(isPresent);
  if (!operand || texts.length !== args.length - 1) return null;
  const [first = ''] = texts;
  const made = (kind: Step['kind'], before: string, after: string): { step: Step; operand: Term } => ({
    operand,
    step: { kind, before, after, ...(kind === 'encoding' && { grammar }) },
  });

  if (name === 'cast' || name === 'try_cast') {
    if (first === 'varbinary' && grammar === 'postgresql') return made('encoding', 'CAST(', ' AS BYTEA)');
    return ROOMY_TYPE.test(first) ? made('cast', '', '') : null;
  }
  if (name === 'to_varchar' && texts.length === 0) return made('cast', '', '');
  if (FOLDS.has(name) && texts.every((text) => text === 'both'))
    return made('fold', `${name.replace('btrim', 'trim').toUpperCase()}(`, ')');
  if (!texts.every((text) => SAFE_LITERAL.test(text)) || (name !== '||' && !ENCODINGS.test(name)))
    return null;
  const [opener, separator] = name === '||' ? ['(', ' || '] : [`${name.toUpperCase()}(`, ', '];
  return made(
    'encoding',
    opener + [...texts.slice(0, at), ''].join(separator),
    `${['', ...texts.slice(at)].join(separator)})`,
  );
}

export function applySteps(steps: readonly Step[], sql: string): string {
  return steps.reduce((inner, { before, after }) => before + inner + after, sql);
}

export function isWritableIn(dialect: Dialect, steps: readonly Step[]): boolean {
  return steps.every(({ grammar }) => !grammar || grammar === dialect.grammar);
}

export function isEncoded(steps: readonly Step[]): boolean {
  return steps.some(({ kind }) => kind === 'encoding');
}

/** The steps up to the last encoding, which decide the value. */
export function encodingOf(steps: readonly Step[]): Step[] {
  return steps
    .slice(0, steps.findLastIndex(({ kind }) => kind === 'encoding') + 1)
    .filter(({ kind }) => kind !== 'cast');
}

/** The folds after the last encoding, which decide only its spelling. */
export function foldsOf(steps: readonly Step[]): Step[] {
  return distinctFolds(steps.slice(steps.findLastIndex(({ kind }) => kind === 'encoding') + 1));
}

export function distinctFolds(steps: readonly Step[]): Step[] {
  return uniqueBy(
    steps.filter(({ kind }) => kind === 'fold'),
    ({ before }) => before.replace('UPPER', 'LOWER'),
  );
}

export function encodesAlike(a: readonly Step[], b: readonly Step[]): boolean {
  return JSON.stringify(encodingOf(a)) === JSON.stringify(encodingOf(b));
}

/**
 * The steps that make two forms of one key equal, for each of them. Null where there are none: a hash cannot be
 * undone, and the hash of `Ann@example.com` cannot be made from `ann@example.com`.
 */
export function reconcile(a: readonly Step[], b: readonly Step[]): [Step[], Step[]] | null {
  if (encodesAlike(a, b)) {
    const folds = distinctFolds([...foldsOf(a), ...foldsOf(b)]);
    return [folds, folds];
  }
  const [plain, encoded] = isEncoded(a) ? [b, a] : [a, b];
  const first = distinctFolds(
    encoded.slice(
      0,
      encoded.findIndex(({ kind }) => kind === 'encoding'),
    ),
  );
  if (isEncoded(plain) || distinctFolds([...first, ...plain]).length > first.length) return null;
  const steps = encoded.filter(({ kind }) => kind !== 'cast');
  return plain === a ? [steps, []] : [[], steps];
}
