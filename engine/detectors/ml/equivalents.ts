import { singular, squash } from '@/engine/base/words';
import { apply, type Call, constant, type Term } from '@/engine/sql/term';
import { columnOfLeaf } from './stated-term';

const SECONDS = new Map(Object.entries({ minute: 60, hour: 3600, day: 86_400 }));
const MONTHS = new Map(Object.entries({ quarter: 3, year: 12 }));
const DATE_PART = /^'?(year|quarter|month|week|day|hour|minute|second)'?$/i;
const MAX_LIST_LENGTH = 50;
const SYNONYMS = new Map(
  Object.entries({
    concat: '||',
    stddev_samp: 'stddev',
    var_samp: 'variance',
    logical_or: 'bool_or',
    boolor_agg: 'bool_or',
    logical_and: 'bool_and',
    booland_agg: 'bool_and',
  }),
);

/**
 * Goes further than the canonical form, to what two engineers would write for one feature. Some of these differ
 * on a null or a change of the clocks, which is too little to call skew. It takes a respelled term.
 */
export function plainFormOf(term: Term): Term {
  if (term.kind !== 'call') return term;
  const synonym = SYNONYMS.get(term.name);
  return synonym
    ? apply(synonym, term.args)
    : (plainTest(term) ?? plainTime(term) ?? plainNumber(term) ?? term);
}

function plainTest({ name, args }: Call): Term | undefined {
  const [first, ...rest] = args;
  if (!first) return undefined;
  if (name === 'in' && rest.length <= MAX_LIST_LENGTH && rest.every(({ kind }) => kind === 'literal'))
    return apply(
      'or',
      rest.map((value) => apply('=', [first, value])),
    );
  if (name === 'is_true') return first;
  if (name === 'is_false') return apply('not', [first]);
  const flag = name === '=' && args.find((arg) => /^(true|false)$/i.test(textOf(arg)));
  const other = flag && args.find((arg) => arg !== flag);
  return other ? (/true/i.test(textOf(flag)) ? other : apply('not', [other])) : undefined;
}

function plainTime({ name, args }: Call): Term | undefined {
  const [first, second, third] = args;
  if (!first) return undefined;
  if (name === 'shift' && second && third) {
    const [seconds, months] = [SECONDS, MONTHS].map((sizes) => sizes.get(textOf(third)));
    const amount = constant(String(Number(textOf(second)) * (seconds ?? months ?? 1)));
    return apply(name, [first, amount, seconds ? constant('second') : months ? constant('month') : third]);
  }
  if (!second) return DATE_PART.test(name) ? apply('part', [constant(name), first]) : undefined;
  const unit = /^(extract|date_?part)$/.test(name) && args.find((arg) => DATE_PART.test(textOf(arg)));
  return unit ? apply('part', [constant(squash(textOf(unit))), unit === first ? second : first]) : undefined;
}

function plainNumber({ name, args }: Call): Term | undefined {
  const [first, second] = args;
  if (name === 'safe_divide' && first && second)
    return apply('/', [first, apply('nullif', [second, constant('0')])]);
  const column = name === 'count' && first?.kind === 'column' && !second && columnOfLeaf(first);
  if (!column) return undefined;
  // A table's own key is never null, so counting it counts the rows.
  const ownKeys = ['id', `${singular(squash(column.asset.name))}id`];
  return column.isKey || ownKeys.includes(squash(column.name)) ? apply(name, [constant('*')]) : undefined;
}

function textOf(term: Term): string {
  return term.kind === 'literal' ? term.text : '';
}
