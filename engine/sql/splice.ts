import type { Span } from './syntax';

export interface Splice {
  span: Span;
  text: string;
}

export const insertion = (at: number, text: string): Splice => ({ span: [at, at], text });

/** The spans must not overlap. Where one is deleted, so is the gap or the empty line that it would leave. */
export function applySplices(text: string, splices: readonly Splice[]): string {
  const lastFirst = splices.toSorted((a, b) => b.span[0] - a.span[0] || b.span[1] - a.span[1]);
  return lastFirst.reduce((edited, splice, at) => {
    const floor = lastFirst[at + 1]?.span[1] ?? 0;
    const [start, end] =
      splice.text === '' ? withGap(edited, splice.span, floor) : withBlanks(edited, splice);
    return edited.slice(0, start) + splice.text + edited.slice(end);
  }, text);
}

/** Widens a deletion over the blanks around it, but not back beyond `floor`, where another splice ends. */
function withGap(text: string, [start, end]: Span, floor: number): Span {
  const lineStart = lineStartAt(text, start);
  const lead = text.slice(lineStart, start);
  const [, blanks = '', lineEnd] = /^([ \t]*)(\r?\n|$)?/.exec(text.slice(end)) ?? [];
  const left = Math.max(floor, lineStart + lead.trimEnd().length);
  if (lead.trim() === '' && lineEnd !== undefined) return [left, end + blanks.length + lineEnd.length];
  if (lineEnd !== undefined || /^[,)\]}]/.test(text.slice(end))) return [left, end + blanks.length];
  return [start, lead === '' || /[\s([]$/.test(lead) ? end + blanks.length : end];
}

/** A line break at either end of the new text takes the place of the space there. */
function withBlanks(text: string, { span: [start, end], text: fresh }: Splice): Span {
  if (start === end) return [start, end];
  const before = /^\r?\n/.test(fresh) && text[start - 1] === ' ';
  const after = /\n[ \t]*$/.test(fresh) && text[end] === ' ';
  return [start - Number(before), end + Number(after)];
}

export function lineStartAt(text: string, at: number): number {
  return at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1;
}

export function lineNumberAt(text: string, at: number): number {
  return text.slice(0, at).split('\n').length;
}

/** New lines, with the file's own line endings and the indentation of the line that they go into. */
export function fitLines(lines: string, text: string, at: number): string {
  const indent = /^[ \t]*/.exec(text.slice(lineStartAt(text, at), at))?.[0] ?? '';
  return lines.replaceAll('\n', `${text.includes('\r\n') ? '\r\n' : '\n'}${indent}`);
}

/** Matches a name as a whole word, in any case. */
export function wordPattern(name: string): RegExp {
  const escaped = name.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  return new RegExp(`(?<![\\p{L}\\p{N}_$])${escaped}(?![\\p{L}\\p{N}_$])`, 'iu');
}

export const isSameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();
