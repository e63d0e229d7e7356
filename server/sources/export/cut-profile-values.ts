import { fieldProfilesSchema } from '@/engine/catalog/aspects/profile';
import { type Chunks, textOf } from './decode';
import { UnreadableFile } from './unreadable-file';

// Bytes are held as Latin-1 text, which has a character for each, so that all that is not cut stays as it was.

/** A backslash before the quote shows that the aspect is JSON inside a JSON string. */
const OPENING = /fieldProfiles(\\?)"(?:\s|\\[nrt]){0,40}:(?:\s|\\[nrt]){0,40}(?=[[{])/;
const LONGEST_OPENING = 200;
const MAX_LIST_BYTES = 64 * 2 ** 20;
const NEXT_RECORD = /\n\{"(?:auditHeader|entityType|entityUrn|proposedSnapshot|urn)"/y;
/** The reader reports it as malformed, as it would have what it replaces. */
const UNREADABLE = '[0]';

/**
 * Passes an export through, with each list of field profiles reduced to the kinds of value that it shows.
 * It parses nothing else and keeps every line's number, so a fault in the file is reported as it would have been.
 */
export async function* cutProfileValues(utf8: Chunks): Chunks {
  let text = '';
  let list: ListScanner | null = null;
  function* drain(isLast: boolean): Generator<string> {
    for (;;) {
      if (!list) {
        const opening = OPENING.exec(text);
        const kept = isLast ? 0 : LONGEST_OPENING;
        const end = opening ? opening.index + opening[0].length : Math.max(0, text.length - kept);
        yield text.slice(0, end);
        text = text.slice(end);
        if (!opening) return;
        list = new ListScanner(opening[1] !== '');
      }
      text = text.slice(list.take(text, isLast ? text.length : text.length - LONGEST_OPENING));
      if (!list.hasEnded && !isLast) return;
      yield list.reduced();
      list = null;
    }
  }
  for await (const chunk of utf8) {
    text += chunk.toString('latin1');
    yield Buffer.from([...drain(false)].join(''), 'latin1');
  }
  yield Buffer.from([...drain(true)].join(''), 'latin1');
}

/** Gathers one list, up to its closing bracket or to where it is plainly broken off. */
class ListScanner {
  hasEnded = false;
  private text = '';
  private depth = 0;
  private isInString = false;
  private isEscaped = false;

  constructor(private readonly isQuoted: boolean) {}

  /** Returns how much of the text belongs to the list. It looks past `limit`, and starts nothing there. */
  take(text: string, limit: number): number {
    let at = 0;
    while (at < limit && !this.hasEnded) {
      if (this.breaksOff(text, at)) {
        this.hasEnded = true;
        break;
      }
      if (this.isQuoted && text[at] === '\\') at++;
      this.step(text[at++]);
    }
    this.text += text.slice(0, at);
    if (this.text.length > MAX_LIST_BYTES) throw new UnreadableFile('has a profile of more than 64 MB');
    return at;
  }

  reduced(): string {
    const newlines = this.text.replace(/[^\n]+/g, '');
    try {
      const json = textOf(Buffer.from(this.text, 'latin1'));
      const fields = fieldProfilesSchema.parse(JSON.parse(this.isQuoted ? JSON.parse(`"${json}"`) : json));
      // As ASCII, since the record around it may not be UTF-8.
      const list = JSON.stringify(fields).replace(
        /[\u0080-\uffff]/g,
        (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
      );
      return (this.isQuoted ? JSON.stringify(list).slice(1, -1) : list) + newlines;
    } catch {
      return UNREADABLE + newlines;
    }
  }

  private breaksOff(text: string, at: number): boolean {
    if (text[at] === '"') return this.isQuoted;
    if (text[at] !== '\n') return false;
    NEXT_RECORD.lastIndex = at;
    return NEXT_RECORD.test(text);
  }

  private step(character: string | undefined): void {
    if (this.isEscaped) this.isEscaped = false;
    else if (character === '"') this.isInString = !this.isInString;
    else if (this.isInString) this.isEscaped = character === '\\';
    else if (character === '[' || character === '{') this.depth++;
    else if (character === ']' || character === '}') this.hasEnded = --this.depth === 0;
  }
}
