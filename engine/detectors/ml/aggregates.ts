import { respell } from '@/engine/sql/respell';
import {
  apply,
  type Call,
  constant,
  createRewriter,
  isAggregateCall,
  partsIn,
  type Term,
} from '@/engine/sql/term';

/** An aggregate of an aggregate, and the one aggregate that it comes to. */
const ROLL_UPS = new Set(['sum sum', 'sum count', 'min min', 'max max']);
/** These skip a null, so a CASE with no ELSE is a filter to them. */
const SKIPS_NULLS = /^(count|sum|avg|min|max|median|std\w+|var\w+)$/;
const EVERY_ROW = apply('count', [constant('*')]);

/**
 * A term in the form that its equals share: a sum of daily sums is one sum, and where a lone aggregate
 * holds a condition, that is given apart, as if it stood in WHERE.
 */
export function unfold(term: Term): { term: Term; conditions: Term[] } {
  const flat = createRewriter((part) => {
    const [inner, other] = part.kind === 'call' ? part.args : [];
    return part.kind === 'call' && inner?.kind === 'call' && !other && isRollUp(part, inner) ? inner : part;
  })(term);
  const [only, second] = aggregatesIn(flat);
  const split = only && !second && splitCondition(only);
  if (!split) return { term: flat, conditions: [] };
  return {
    term: createRewriter((part) => (part === only ? split.term : part))(flat),
    conditions: [split.condition],
  };
}

export function aggregatesIn(term: Term): Call[] {
  return [...partsIn(term)].filter(
    (part): part is Call => part.kind === 'call' && isAggregateCall(part.name),
  );
}

function isRollUp(outer: Call, inner: Call): boolean {
  const isDistinct = inner.args.some((arg) => arg.kind === 'call' && arg.name === 'distinct');
  return ROLL_UPS.has(`${outer.name} ${inner.name}`) && !isDistinct;
}

function splitCondition(aggregate: Call): { term: Term; condition: Term } | null {
  const { name, args } = aggregate;
  const [first, last] = [args[0], args.at(-1)];
  if (last?.kind === 'call' && last.name === 'where' && last.args[0])
    return { term: apply(name, args.slice(0, -1)), condition: last.args[0] };
  if (!first || args.length > 1) return null;
  if (/^count_?if$/.test(name)) return { term: EVERY_ROW, condition: first };

  const choice = respell(first);
  if (!SKIPS_NULLS.test(name) || choice.kind !== 'call' || choice.name !== 'case' || choice.args.length > 3)
    return null;
  const [condition, value, otherwise] = choice.args;
  if (!condition || !value || (otherwise && !(name === 'sum' && isNumber(otherwise, 0)))) return null;
  return { term: name === 'sum' && isNumber(value, 1) ? EVERY_ROW : apply(name, [value]), condition };
}

function isNumber(term: Term, value: number): boolean {
  return term.kind === 'literal' && Number(term.text) === value;
}
