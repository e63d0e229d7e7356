import type { Dialect } from '../dialects';
import {
  compose,
  findTop,
  oneOf,
  skipWords,
  startsQuery,
  type Tokens,
  tokensInString,
} from '../parse/token-lists';
import { is, isName, tokenize } from '../tokens';
import { openDynamic } from './open-dynamic';
import { openRoutine } from './open-routine';
import { endOfStatement } from './statement-end';

/** One simple statement, or the head of a condition or a loop. */
export interface Step {
  tokens: Tokens;
  /** A branch or a loop came before it, so it may not run. */
  isConditional: boolean;
}

const CONDITIONS = ['if', 'elseif', 'elsif', 'while', 'until', 'when', 'case'];
const VERBS = [
  'select',
  'with',
  'insert',
  'update',
  'delete',
  'merge',
  'create',
  'set',
  'fetch',
  'open',
  'close',
];

/** Takes a script apart. Blocks, branches, loops and routines are opened, and all that they hold is taken to run. */
export function splitScript(sql: string, dialect: Dialect): Step[] {
  const splitter = new Splitter(dialect);
  splitter.split(
    tokenize(
      dialect.scripts.choosesDelimiter ? withSemicolons(withoutVersionComments(sql)) : sql,
      dialect.grammar,
    ),
  );
  // A variable may be set late in a loop and used early in its next round.
  return [...splitter.steps, ...splitter.steps.slice(splitter.firstInLoop)];
}

/** MySQL runs what is inside a comment that starts with `!`, and mysqldump puts whole views there. */
function withoutVersionComments(sql: string): string {
  return sql.replace(
    /(\/\*!\d*)(.*?)(\*\/|$)/gs,
    (_, open: string, code: string, close: string) =>
      ' '.repeat(open.length) + code + ' '.repeat(close.length),
  );
}

/** MySQL's client lets a script choose another delimiter. Positions stay as they were. */
function withSemicolons(sql: string): string {
  const [, delimiter] = /^[ \t]*delimiter[ \t]+([^\s\w;]+)/im.exec(sql) ?? [];
  if (!delimiter) return sql;
  return sql
    .replace(/^[ \t]*delimiter\b[ \t]*[^\s\w]*[ \t]*$/gim, (line) => ' '.repeat(line.length))
    .replaceAll(delimiter, ';'.padEnd(delimiter.length));
}

class Splitter {
  readonly steps: Step[] = [];
  firstInLoop = Infinity;
  private isConditional = false;
  private isDeclaring = false;

  constructor(private readonly dialect: Dialect) {}

  split(tokens: Tokens): void {
    for (let at = 0; at < tokens.length; )
      at = this.skipControl(tokens, at) ?? this.takeHead(tokens, at) ?? this.takeStatement(tokens, at);
  }

  private add(tokens: Tokens): void {
    this.steps.push({ tokens, isConditional: this.isConditional });
  }

  /** Words that only open or close a block. */
  private skipControl(tokens: Tokens, at: number): number | undefined {
    const [token, next] = [tokens[at], tokens[at + 1]];
    if (is(token, 'while', 'loop', 'repeat', 'for', 'foreach'))
      this.firstInLoop = Math.min(this.firstInLoop, this.steps.length);
    const { splitsOnKeywords, hasDeclareSections } = this.dialect.scripts;
    if (is(token, 'else', 'loop', 'repeat', 'exception') || (is(token, 'begin') && is(next, 'catch')))
      this.isConditional = true;
    if (is(token, ';', '/', 'else', 'loop', 'repeat', 'exception')) return at + 1;
    if (is(token, 'go')) return at + (next?.kind === 'number' ? 2 : 1);
    if (is(token, 'begin')) {
      this.isDeclaring = false;
      if (is(next, 'tran', 'transaction', 'work', 'distributed', 'isolation', 'name'))
        return endOfStatement(tokens, at, this.dialect);
      return skipWords(tokens, at + 1, 'try', 'catch', 'not', 'atomic');
    }
    if (is(token, 'end')) {
      if (splitsOnKeywords) return skipWords(tokens, at + 1, 'try', 'catch');
      const end = skipWords(tokens, at + 1, 'if', 'loop', 'while', 'for', 'case', 'repeat');
      return isName(tokens[end]) && !is(tokens[end], 'end') && (is(tokens[end + 1], ';') || !tokens[end + 1])
        ? end + 1
        : end;
    }
    if (is(token, '<') && is(next, '<')) return at + 5;
    if (
      isName(token) &&
      is(next, ':') &&
      isName(tokens[at + 2]) &&
      !is(token, 'select', 'from', 'if', 'return', 'call')
    )
      return at + 2;
    if (is(token, 'declare') && is(tokens[at + 2], 'handler'))
      return findTop(tokens, oneOf('begin', ';', ...VERBS), at);
    if (is(token, 'declare') && hasDeclareSections) {
      this.isDeclaring = true;
      return at + 1;
    }
    // What a routine returns is read like any other query.
    const returned = is(next, 'query') ? at + 2 : at + 1;
    return is(token, 'return') && startsQuery(tokens, returned) ? returned : undefined;
  }

  /** The head of a branch or a loop, or of a routine. */
  private takeHead(tokens: Tokens, at: number): number | undefined {
    if (is(tokens[at], ...CONDITIONS, 'for', 'foreach')) {
      const end = this.dialect.scripts.splitsOnKeywords
        ? endOfStatement(tokens, at, this.dialect)
        : findTop(tokens, oneOf('then', 'do', 'loop', 'when', 'end', ';'), at + 1);
      this.isConditional = true;
      this.add(tokens.slice(at, end));
      return skipWords(tokens, end, 'then', 'do');
    }
    const routine = openRoutine(tokens, at, this.dialect);
    if (!routine) return undefined;
    for (const step of routine.steps) this.add(step);
    this.isDeclaring = routine.isDeclaring ?? false;
    if (routine.body) this.split(tokensInString(routine.body, this.dialect.grammar));
    return routine.end;
  }

  private takeStatement(tokens: Tokens, at: number): number {
    const end = endOfStatement(tokens, at, this.dialect);
    const statement = tokens.slice(at, end);
    const code = openDynamic(statement, this.dialect.grammar);
    if (is(tokens[at], ...VERBS)) this.isDeclaring = false;
    if (code) this.split(code);
    else this.add(this.isDeclaring ? compose`declare ${statement}` : statement);
    return end;
  }
}
