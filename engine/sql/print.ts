import { truncate } from '@/engine/base/prose';
import { type Call, isRowStep, type Term } from './term';

const MAX_LENGTH = 1000;

/** Infix operators, by how tightly they bind. */
const PRECEDENCE = new Map(
  [
    ['union', 'except', 'intersect'],
    ['or'],
    ['and'],
    ['=', '<>', '<', '<=', '>', '>=', 'like', 'ilike', 'is distinct from', 'is not distinct from'],
    ['||'],
    ['+', '-'],
    ['*', '/', '%'],
  ].flatMap((operators, level) => operators.map((operator): [string, number] => [operator, level])),
);
const COMPARISON = 3;
const LOOSE_FORMS = new Set(['not', 'in', 'between', 'is_null', 'is_true', 'is_false']);
/** Clauses inside a call or a window, which follow its arguments without a comma. */
const CLAUSES = new Set([
  'given',
  'order by',
  'partition by',
  'where',
  'rows between',
  'range between',
  'groups between',
]);

/** A term as SQL for people to read, in no particular dialect, and cut if it is very long. */
export function printTerm(term: Term): string {
  if (term.kind === 'literal') return term.text;
  if (term.kind === 'column') return `${term.table.name}.${term.name}`;
  return term.printedBy(printBriefly);
}

const printBriefly = (call: Call): string => truncate(printCall(call), MAX_LENGTH);

function printCall({ name, args }: Call): string {
  const level = PRECEDENCE.get(name);
  if (level !== undefined)
    return args.map((arg, at) => printOperand(arg, at === 0 ? level : level + 1)).join(` ${name} `);
  const all = args.map(printTerm);
  const [first = '', second = '', third = ''] = all;
  const tight = args[0]
    ? printOperand(args[0], name === 'neg' || name === '.' ? Infinity : COMPARISON + 1)
    : '';
  switch (name) {
    case 'case':
      return `case ${all.map((text, at) => `${at % 2 === 1 ? 'then' : at === all.length - 1 ? 'else' : 'when'} ${text}`).join(' ')} end`;
    case 'cast':
    case 'try_cast':
      return `${name}(${first} as ${second})`;
    case 'over':
      return `${first} over (${all.slice(1).join(' ')})`;
    case 'within_group':
      return `${first} within group (${second})`;
    case 'in':
      return `${tight} in (${all.slice(1).join(', ')})`;
    case 'between':
      return `${tight} between ${second} and ${third}`;
    case 'is_null':
    case 'is_true':
    case 'is_false':
      return `${tight} ${name.replace('_', ' ')}`;
    case 'words':
      return all.join(' ');
    case 'given':
      return printGiven(args);
    case 'not':
      return `not ${tight}`;
    case 'neg':
      return `-${tight}`;
    case '.':
      return `${tight}.${second}`;
    case 'subscript':
      return `${tight}[${second}]`;
    case 'named':
      return `${first} => ${second}`;
    case 'extract':
      return `extract(${second} from ${first})`;
    case 'desc':
    case 'nulls first':
    case 'nulls last':
    case 'preceding':
    case 'following':
      return `${first} ${name}`;
    case 'read as':
    case 'computed where':
    case 'distinct':
    case 'interval':
      return `${name} ${all.join(' ')}`;
    default:
      if (CLAUSES.has(name)) return `${name} ${all.join(name.endsWith('between') ? ' and ' : ', ')}`;
      return `${name}(${args.map((arg, at) => `${at === 0 ? '' : isClause(arg) ? ' ' : ', '}${all[at]}`).join('')})`;
  }
}

/** A subquery's conditions, then its other clauses. */
function printGiven(args: readonly Term[]): string {
  const conditions = args.filter((arg) => !isRowStep(arg)).map(printTerm);
  const steps = args.filter(isRowStep).map(printStep);
  return [...(conditions.length > 0 ? [`where ${conditions.join(' and ')}`] : []), ...steps].join(' ');
}

/** A step's own order comes before it, as in `order by a limit 1`. */
export function printStep(step: Term): string {
  if (step.kind !== 'call') return printTerm(step);
  const own = step.args.filter((arg) => !isClause(arg)).map(printTerm);
  return [...step.args.filter(isClause).map(printTerm), step.name, own.join(', ')].join(' ').trim();
}

function printOperand(term: Term, least: number): string {
  const level =
    term.kind === 'call'
      ? (PRECEDENCE.get(term.name) ?? (LOOSE_FORMS.has(term.name) ? COMPARISON : Infinity))
      : Infinity;
  return level < least ? `(${printTerm(term)})` : printTerm(term);
}

function isClause(term: Term): boolean {
  return term.kind === 'call' && CLAUSES.has(term.name);
}
