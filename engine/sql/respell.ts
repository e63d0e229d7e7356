import { singular } from '@/engine/base/words';
import { apply, Call, constant, type Term } from './term';

const SYNONYMS = new Map(
  Object.entries({
    ...{
      nvl: 'coalesce',
      ifnull: 'coalesce',
      iff: 'if',
      iif: 'if',
      substr: 'substring',
      len: 'length',
      char_length: 'length',
    },
    ...{ lcase: 'lower', ucase: 'upper', ceiling: 'ceil', pow: 'power', countif: 'count_if', mod: '%' },
    ...{
      now: 'current_timestamp',
      getdate: 'current_timestamp',
      today: 'current_date',
      timestamp_trunc: 'date_trunc',
      datetime_trunc: 'date_trunc',
    },
    ...{ timestampadd: 'dateadd', date_add: 'dateadd', timestamp_add: 'dateadd', datetime_add: 'dateadd' },
    ...{
      timestamp_sub: 'date_sub',
      datetime_sub: 'date_sub',
      date_diff: 'datediff',
      timestamp_diff: 'datediff',
      timestampdiff: 'datediff',
    },
  }),
);

const TYPE_SYNONYMS = new Map(
  Object.entries({
    varchar: 'text',
    string: 'text',
    int64: 'bigint',
    float64: 'double',
    bool: 'boolean',
    numeric: 'decimal',
    number: 'decimal',
  }),
);
const MIRRORS = new Map([
  ['>', '<'],
  ['>=', '<='],
]);
const OPPOSITES = new Map([
  ['=', '<>'],
  ['<>', '='],
  ['<', '>='],
  ['<=', '>'],
  ['>', '<='],
  ['>=', '<'],
]);
const UNIT = /^'?(year|quarter|month|week|day|hour|minute|second)s?'?$/i;

/** Rewrites the top of a term into the one spelling that stands for all of its equals. */
export function respell(term: Term): Term {
  if (term.kind === 'literal') return /^\d*\.\d+$/.test(term.text) ? constant(trimDecimal(term.text)) : term;
  if (term.kind === 'column') return term;
  const call = new Call(SYNONYMS.get(term.name) ?? term.name, term.args);
  const rewritten = rewriteLogic(call) ?? rewriteTime(call);
  return rewritten ? respell(rewritten) : call;
}

/** `1.50` is `1.5`, but `1.0` is not `1`: it changes what a division does. */
function trimDecimal(text: string): string {
  return text.replace(/^\./, '0.').replace(/(?<=\.\d+?)0+$/, '');
}

function rewriteLogic({ name, args }: Call): Term | undefined {
  const [first, second, third] = args;
  const last = args.at(-1);
  if (!first || !last) return undefined;
  const mirror = MIRRORS.get(name);
  if (mirror) return apply(mirror, args.toReversed());
  switch (name) {
    case 'if':
      return apply('case', args);
    case 'nvl2':
      return apply('case', [apply('not', [apply('is_null', [first])]), ...args.slice(1)]);
    case 'zeroifnull':
      return apply('coalesce', [first, constant('0')]);
    case 'case': {
      const otherwise = args.length % 2 === 1 ? respell(last) : undefined;
      if (isLiteral(otherwise, 'null')) return apply(name, args.slice(0, -1));
      return otherwise?.kind === 'call' && otherwise.name === name
        ? apply(name, [...args.slice(0, -1), ...otherwise.args])
        : undefined;
    }
    case 'between':
      return second && third && args.length === 3
        ? apply('and', [apply('<=', [second, first]), apply('<=', [first, third])])
        : undefined;
    case 'not': {
      const opposite = first.kind === 'call' && OPPOSITES.get(first.name);
      if (opposite) return apply(opposite, first.args);
      return first.kind === 'call' && first.name === 'not' ? first.args[0] : undefined;
    }
    case 'in':
      return args.length === 2 && second?.kind === 'literal' ? apply('=', args) : undefined;
    case 'count':
      return isLiteral(first, '1') ? apply(name, [constant('*'), ...args.slice(1)]) : undefined;
    case 'neg':
      return first.kind === 'literal' && /^\d/.test(first.text) ? constant(`-${first.text}`) : undefined;
    case 'cast':
    case 'try_cast': {
      const type =
        second?.kind === 'literal'
          ? second.text.replace(/^\w+/, (family) => TYPE_SYNONYMS.get(family) ?? family)
          : undefined;
      return type && !isLiteral(second, type)
        ? apply(name, [first, constant(type), ...args.slice(2)])
        : undefined;
    }
    default:
      return undefined;
  }
}

/** Every way to move a date becomes `shift(date, amount, unit)`, and units go first in the other functions. */
function rewriteTime({ name, args }: Call): Term | undefined {
  const [first, second, third] = args;
  if (!first || !second) return undefined;
  const shift = (date: Term, interval: Term, sign: 1 | -1): Term | undefined => {
    const span = intervalOf(interval);
    return span && apply('shift', [date, constant(String(sign * span.amount)), constant(span.unit)]);
  };
  switch (name) {
    case '+':
      return shift(first, second, 1) ?? shift(second, first, 1);
    case '-':
    case 'date_sub':
      return shift(first, second, -1);
    case 'dateadd':
      return third ? shift(third, apply('interval', [second, first]), 1) : shift(first, second, 1);
    case 'date_trunc': {
      const [unit, date] = unitOf(first) ? [unitOf(first), second] : [unitOf(second), first];
      return unit && !third ? apply('truncate', [constant(unit), date]) : undefined;
    }
    case 'datediff': {
      const [unit, start, end] = unitOf(first)
        ? [unitOf(first), second, third]
        : [third && unitOf(third), second, first];
      return unit && end ? apply('elapsed', [constant(unit), start, end]) : undefined;
    }
    default:
      return undefined;
  }
}

/** `interval '7 days'`, `interval 7 day` and `interval '1 week'` are all seven days. */
function intervalOf(term: Term): { amount: number; unit: string } | undefined {
  if (term.kind !== 'call' || term.name !== 'interval') return undefined;
  const parts = term.args
    .map(respell)
    .map((part) => (part.kind === 'literal' ? part.text.replaceAll("'", '') : '?'));
  const [, amount, word = ''] = /^(-?\d+)\s*(\w+)$/.exec(parts.join(' ').trim()) ?? [];
  const unit = unitOf(constant(word));
  if (!unit) return undefined;
  return unit === 'week' ? { amount: 7 * Number(amount), unit: 'day' } : { amount: Number(amount), unit };
}

function unitOf(term: Term): string | undefined {
  const word = term.kind === 'literal' ? UNIT.exec(term.text)?.[1] : undefined;
  return word && singular(word.toLowerCase());
}

function isLiteral(term: Term | undefined, text: string): boolean {
  return term?.kind === 'literal' && term.text === text;
}
