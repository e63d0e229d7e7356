import { closerOf, is, isName, type Token } from '../tokens';
import { compose, findTop, inside, oneOf, type Tokens } from './token-lists';

const TRANSFORMERS = ['except', 'replace', 'apply'];

/**
 * ClickHouse lets EXCEPT, REPLACE and APPLY follow a star or COLUMNS() in any order. The parser takes only
 * one order, and only after a star. Otherwise it fails, or leaves one out.
 */
export function orderTransformers(tokens: Tokens): Tokens {
  const done: Token[] = [];
  for (let at = 0; at < tokens.length; ) {
    const isColumns = is(tokens[at], 'columns') && is(tokens[at + 1], '(');
    let end = isColumns ? closerOf(tokens, at + 1) + 1 : at + 1;
    const base = tokens.slice(at, end);
    const found = new Map(TRANSFORMERS.map((word): [string, Tokens[]] => [word, []]));
    while ((isColumns || is(tokens[at], '*')) && is(tokens[end], ...TRANSFORMERS)) {
      const start = is(tokens[end + 1], 'strict') ? end + 2 : end + 1;
      const [operand, next] = operandAt(tokens, start, is(tokens[end], 'replace'));
      found.get(tokens[end]?.value ?? '')?.push(operand);
      end = next;
    }
    const [except = [], replace = [], apply = []] = found.values();
    const patterns = except.filter(([first]) => first?.kind === 'string');
    const listed = (word: string, lists: Tokens[]): Tokens =>
      lists.flatMap((list, index) =>
        compose([index === 0 ? `${word} (` : ',', index === lists.length - 1 ? ')' : ''], list),
      );
    const changes = [
      ...listed(
        'except',
        except.filter((list) => !patterns.includes(list)),
      ),
      ...listed('replace', replace),
    ];
    let item: Tokens = [...base, ...changes];
    if (isColumns && changes.length > 0) item = compose`star_among(* ${changes}, ${base})`;
    if (patterns.length > 0) item = [...ownerOf(done, isColumns), ...item];
    for (const pattern of patterns) item = compose`star_except(${item}, ${pattern})`;
    done.push(...item, ...apply.flatMap((operand) => compose`apply (${operand})`));
    at = end;
  }
  return done;
}

/** The `t.` of `t.*`, taken off the end. */
function ownerOf(done: Token[], isColumns: boolean): Tokens {
  return !isColumns && is(done.at(-1), '.') && isName(done.at(-2)) ? done.splice(-2) : [];
}

function operandAt(tokens: Tokens, start: number, isReplacement: boolean): [operand: Tokens, end: number] {
  const closer = is(tokens[start], '(') ? closerOf(tokens, start) : undefined;
  if (closer !== undefined && !(isReplacement && is(tokens[closer + 1], 'as')))
    return [inside(tokens, start), closer + 1];
  const call = is(tokens[start + 1], '(') ? closerOf(tokens, start + 1) + 1 : start + 1;
  const end = isReplacement ? findTop(tokens, oneOf('as'), start) + 2 : call;
  return [tokens.slice(start, end), end];
}
