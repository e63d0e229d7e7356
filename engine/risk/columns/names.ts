import { groupBy } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { listOf } from '@/engine/base/prose';
import { squash } from '@/engine/base/words';
import { NameReader } from '@/engine/privacy/names/name-reader';
import { cleanCell } from '../csv/clean-cell';
import type { Source } from '../table/source';
import { identifierIn } from './identifiers';

const MAX_LISTED = 30;
const FAMILIAR = /(^|[_ ])(id|name|email|phone)$/i;

/** A name of its own for each column, where the header leaves one empty or uses one twice. */
export function namesOf(headers: readonly string[]): string[] {
  const alike = groupBy(headers, (header) => header);
  return headers.map((header, position) => {
    if (header === '') return `column ${position + 1}`;
    return alike.get(header)?.length === 1 ? header : `${header} (column ${position + 1})`;
  });
}

/** The position of the column that a person means. Letter case and separators matter only to break a tie. */
export function findColumn(
  { name: fileName, headers, headerLine }: Pick<Source, 'name' | 'headers' | 'headerLine'>,
  wanted: string,
): number {
  const exact = headers.indexOf(wanted);
  if (wanted !== '' && exact !== -1 && exact === headers.lastIndexOf(wanted)) return exact;
  const names = namesOf(headers);
  const where = headerLine === null ? fileName : `The header on line ${headerLine} of ${fileName}`;
  for (const spell of [cleanCell, (name: string) => cleanCell(name).toLowerCase(), squash]) {
    const spelled = spell(wanted.normalize());
    const [position, ...others] = [...names.keys()].filter(
      (at) => spelled !== '' && [names[at], headers[at]].some((name) => spell(name ?? '') === spelled),
    );
    if (position === undefined) continue;
    if (others.length === 0) return position;
    const choices = [position, ...others].map((at) => `"${names[at]}"`).join(' or ');
    throw new LineamentError(
      'ambiguous',
      `${where} has more than one column called "${wanted}". Say ${choices}.`,
    );
  }
  // In a file with no header these are somebody's values, which no message may repeat.
  const isSurelyHeader = headerLine === null || isFamiliar(headers);
  const hint = isSurelyHeader
    ? `It has ${listOf(names, MAX_LISTED)}.${names.some((name) => /[,;|\t]/.test(name)) ? ' State its separator if that is wrong.' : ''}`
    : 'Check the spelling, and that this line is a header and not a row.';
  throw new LineamentError('not-found', `${where} has no column called "${wanted}". ${hint}`);
}

function isFamiliar(headers: readonly string[]): boolean {
  const names = new NameReader({ people: [], columnNames: [] });
  const isName = (header: string): boolean =>
    FAMILIAR.test(header) || (names.parse(header)?.need ?? 'mention') !== 'mention';
  return headers.some(isName) && !headers.some((header) => identifierIn(header));
}
