import type { Dialect } from '../dialects';
import { type Expr, type Item, type Join, type Query, type Select, type Span, walkTree } from '../syntax';
import type { Token } from '../tokens';
import { isFilled, listOf, open, type Reader, wordsOf } from './ast';
import type { Parser } from './parse-sql';
import { prepare } from './prepare';
import { isQueryKind, readQuery } from './read-query';
import { refusedWords, reword } from './repair';
import { compose, isWritten, PARSE_ERROR, SqlSyntaxError, type Tokens } from './token-lists';

const TOO_DEEP =
  'it is nested more deeply than the parser allows, which is about 15 subqueries, 30 calls or 500 chained operators';

/** Tokens as the parser is given them. It counts code points. */
interface Spelling {
  text: string;
  tokens: Tokens;
  /** Where each token starts and ends. */
  starts: number[];
  ends: number[];
  /** The words that the parser would refuse, by what stands in for them. */
  disguises: Map<string, string>;
}

/** Reads the queries and expressions within one statement, and keeps what was understood without entering its tree. */
export class FragmentReader {
  readonly skipped = new Set<Token>();
  /** Words that the parser took for keywords, with one entry for each time. */
  readonly keywords: string[] = [];

  constructor(
    readonly dialect: Dialect,
    private readonly parse: Parser,
  ) {}

  /** Declares that these tokens name no column of a table that is read. */
  skip(tokens: Tokens): void {
    for (const token of tokens) this.skipped.add(token);
  }

  query(written: Tokens): Query {
    const tokens = prepare(written, this.dialect);
    let spelling = spell(tokens);
    let result = this.parse(spelling.text);
    if (!result.success) {
      const error = errorOf(result, spelling);
      spelling = spell(
        reword(tokens),
        refusedWords(tokens, (probe) => this.parse(probe).success),
      );
      result = error.message === TOO_DEEP ? result : this.parse(spelling.text);
      if (!result.success) throw error.message === TOO_DEEP ? error : errorOf(result, spelling);
    }
    const [node, other] = listOf(result.ast);
    if (other || !isQueryKind(open(node)[0])) throw new SqlSyntaxError('A query was expected', tokens[0]);
    return undisguise(readQuery(node, this.readerOf(spelling)), spelling);
  }

  items(tokens: Tokens): Item[] {
    return this.select(compose`select ${tokens}`).items;
  }

  /** None for no tokens. */
  expressions(...runs: Tokens[]): Expr[] {
    const filled = runs.filter((run) => run.length > 0);
    if (filled.length === 0) return [];
    return this.items(filled.flatMap((run, at) => compose([at === 0 ? '(' : ', (', ')'], run))).map(
      ({ expr }) => expr,
    );
  }

  tables(tokens: Tokens): Join[] {
    return this.select(compose`select 1 from ${tokens}`).joins;
  }

  select(tokens: Tokens): Select {
    const query = this.query(tokens);
    if (query.kind !== 'select') throw new SqlSyntaxError('One select was expected', tokens.find(isWritten));
    return query;
  }

  private readerOf({ tokens, starts, ends }: Spelling): Reader {
    return {
      dialect: this.dialect,
      windows: new Map(),
      spanOf(start, end): Span | undefined {
        const first = tokens[indexIn(starts, start)];
        const last = tokens[indexIn(ends, end)] ?? first;
        return first && last && isWritten(first) && isWritten(last)
          ? [first.span[0], last.span[1]]
          : undefined;
      },
      reparse: (fragment) => {
        const [, { where_clause: where }] = open(listOf(this.parse(`select 1 where ${fragment}`).ast)[0]);
        return where && { where };
      },
      ignore: (...clauses) => {
        for (const clause of clauses) if (isFilled(clause)) this.keywords.push(...wordsOf(clause));
      },
    };
  }
}

function spell(tokens: Tokens, refused?: ReadonlySet<Token>): Spelling {
  const spelling: Spelling = { text: '', tokens, starts: [], ends: [], disguises: new Map() };
  const standIns = new Map<string, string>();
  let position = 0;
  let previousEnd = Number.NaN;
  for (const token of tokens) {
    let { text } = token;
    const isPlain = isAscii(text);
    if (token.kind === 'word' && (!isPlain || refused?.has(token))) {
      const [mark = ''] = /^[@#]*/.exec(text) ?? [];
      const standIn = standIns.get(text) ?? `lineament_${standIns.size}_`;
      standIns.set(text, standIn);
      spelling.disguises.set(standIn, text.slice(mark.length));
      text = mark + standIn;
    }
    const gap = token.span[0] === previousEnd ? '' : ' ';
    spelling.text += gap + text;
    position += gap.length;
    spelling.starts.push(position);
    position += isPlain ? text.length : [...text].length;
    spelling.ends.push(position);
    previousEnd = token.span[1];
  }
  return spelling;
}

/** Printable, or white space. For texts this short, a loop is much quicker than a regular expression. */
function isAscii(text: string): boolean {
  for (let at = 0; at < text.length; at++)
    if (text.charCodeAt(at) < 0x09 || text.charCodeAt(at) > 0x7e) return false;
  return true;
}

/** By bisection. It gives -1 for a position that is not there. */
function indexIn(positions: readonly number[], position: number): number {
  let low = 0;
  for (let high = positions.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((positions[middle] as number) < position) low = middle + 1;
    else high = middle;
  }
  return positions[low] === position ? low : -1;
}

function undisguise(query: Query, { disguises }: Spelling): Query {
  const restore = (text: string): string =>
    text.replace(/lineament_\d+_/gi, (word) => disguises.get(word.toLowerCase()) ?? word);
  if (disguises.size === 0) return query;
  walkTree(query, (node) => {
    if ('text' in node) node.text = restore(node.text);
    else if ('name' in node && typeof node.name === 'string') node.name = restore(node.name).toLowerCase();
    return true;
  });
  return query;
}

function errorOf({ error, errorStart }: ReturnType<Parser>, { tokens, starts }: Spelling): SqlSyntaxError {
  if (error?.includes('E_GUARD_')) return new SqlSyntaxError(TOO_DEEP);
  const before = tokens.findLast(
    (token, at) => isWritten(token) && (starts[at] ?? 0) <= (errorStart ?? Infinity),
  );
  return new SqlSyntaxError(PARSE_ERROR, before ?? tokens.find(isWritten));
}
