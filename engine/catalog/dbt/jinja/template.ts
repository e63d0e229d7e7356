import type { Span } from '@/engine/sql/syntax';

/** A Jinja template, reduced to what it can write. */
export type Part =
  | { kind: 'text'; span: Span }
  /** `{{ … }}`, or a block whose output is computed. */
  | { kind: 'output'; span: Span; code: string }
  /** One of these is written. `extent` runs from its opening tag to its closing one. */
  | { kind: 'choice'; branches: Part[][]; conditions: string[]; extent: Span }
  | { kind: 'loop'; body: Part[]; extent: Span };

export interface Template {
  parts: Part[];
  /** Every stretch of plain text, written or not. */
  texts: Span[];
  /** Every tag, and every block that captures its text, but no comment. */
  code: Span[];
}

interface Piece {
  kind: 'text' | 'output' | 'statement';
  span: Span;
  code: string;
}

/** Blocks whose text is not written where it stands, and whether they write anything. */
const CAPTURING = new Map([
  ['set', false],
  ['macro', false],
  ['call', true],
  ['filter', true],
]);

/** Reads the part of a file that lies within `span`. */
export function readTemplate(file: string, span: Span): Template {
  const pieces = [...piecesOf(file.slice(0, span[1]), span[0])].reverse();
  const template: Template = { parts: [], texts: [], code: [] };
  const lastTag = (): Span => template.code.at(-1) ?? span;

  /** Reads on until one of the keywords, and returns that too. */
  function readUntil(...stops: string[]): [Part[], string | undefined] {
    const parts: Part[] = [];
    for (let piece = pieces.pop(); piece; piece = pieces.pop()) {
      const { kind, span, code } = piece;
      (kind === 'text' ? template.texts : template.code).push(span);
      const keyword = keywordOf(piece);
      if (kind !== 'statement') parts.push({ kind, span, code });
      else if (stops.includes(keyword)) return [parts, keyword];
      else if (keyword === 'if') parts.push(readChoice());
      else if (keyword === 'for') parts.push(readLoop());
      else if (opensCapture(piece)) {
        const whole: Span = [span[0], skipCapture(keyword) ?? span[1]];
        template.code.push(whole);
        if (CAPTURING.get(keyword)) parts.push({ kind: 'output', span: whole, code });
      }
    }
    return [parts, undefined];
  }

  function readChoice(): Part {
    const [start] = lastTag();
    const [branches, conditions]: [Part[][], string[]] = [[], []];
    let stop: string | undefined;
    do {
      conditions.push(file.slice(...lastTag()));
      const [branch, keyword] = readUntil('elif', 'else', 'endif');
      branches.push(branch);
      stop = keyword;
    } while (stop === 'elif');
    branches.push(stop === 'else' ? readUntil('endif')[0] : []);
    return { kind: 'choice', branches, conditions, extent: [start, lastTag()[1]] };
  }

  function readLoop(): Part {
    const opening = lastTag();
    const [body, stop] = readUntil('else', 'endfor');
    const loop: Part = { kind: 'loop', body, extent: [opening[0], lastTag()[1]] };
    if (stop !== 'else') return loop;
    const branches = [[loop], readUntil('endfor')[0]];
    return {
      kind: 'choice',
      branches,
      conditions: [file.slice(...opening)],
      extent: [opening[0], lastTag()[1]],
    };
  }

  function skipCapture(keyword: string): number | undefined {
    for (let piece = pieces.pop(); piece; piece = pieces.pop()) {
      if (keywordOf(piece) === `end${keyword}`) return piece.span[1];
      if (opensCapture(piece)) skipCapture(keywordOf(piece));
    }
    return undefined;
  }

  [template.parts] = readUntil();
  return template;
}

function keywordOf({ kind, code }: Piece): string {
  return kind === 'statement' ? (/^\w+/.exec(code)?.[0] ?? '') : '';
}

function opensCapture(piece: Piece): boolean {
  return CAPTURING.has(keywordOf(piece)) && !/^set\b[^|]*=/.test(piece.code);
}

function* piecesOf(text: string, from: number): Iterable<Piece> {
  const find = (pattern: RegExp, at: number): Span => {
    const match = Object.assign(pattern, { lastIndex: at }).exec(text);
    return match ? [match.index, match.index + match[0].length] : [text.length, text.length];
  };
  for (let at = from; at < text.length; ) {
    const [start, inside] = find(/\{[{%#]/g, at);
    if (start > at) yield { kind: 'text', span: [at, start], code: '' };
    if (start === text.length) return;
    if (text[start + 1] === '#') {
      [, at] = find(/#\}/g, inside);
      continue;
    }
    at = endOfTag(text, inside);
    const code = text.slice(inside, at - 2).replace(/^[-+]?\s*|\s*[-+]?$/g, '');
    if (text[start + 1] === '%' && code === 'raw') {
      const [end, after] = find(/\{%[-+]?\s*endraw\s*[-+]?%\}/g, at);
      yield { kind: 'text', span: [at, end], code: '' };
      at = after;
    } else yield { kind: text[start + 1] === '{' ? 'output' : 'statement', span: [start, at], code };
  }
}

/** Braces in a string or a dictionary do not close a tag. */
function endOfTag(text: string, inside: number): number {
  const marks = Object.assign(/'(?:[^'\\]|\\[\s\S])*'|"(?:[^"\\]|\\[\s\S])*"|%\}|[{}]/g, {
    lastIndex: inside,
  });
  let depth = 0;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    if (depth === 0 && mark[0].endsWith('}')) return mark.index + 2;
    if (mark[0] === '{') depth++;
    else if (mark[0].endsWith('}')) depth--;
  }
  return text.length;
}
