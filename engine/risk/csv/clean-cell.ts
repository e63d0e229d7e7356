// What nobody can see does not make a value different: spaces around it, a no-break space, the kind of line
// end, or an accent stored apart from its letter. The rule exists twice, and a test holds the two together.

const INVISIBLE = '[\\p{Z}\\p{Cc}\\u{200b}\\u{feff}]';
const EDGES = `^${INVISIBLE}+|${INVISIBLE}+$`;
const VISIBLE = new RegExp(INVISIBLE.replace('[', '[^'), 'u');
// The look-behind keeps a long run of spaces from being rescanned at each of them.
const EDGES_IN_JS = new RegExp(`^${INVISIBLE}+|(?<!${INVISIBLE})${INVISIBLE}+$`, 'gu');
const CLEAN = '[!-~]([ -~]*[!-~])?';
const IS_CLEAN = new RegExp(`^(${CLEAN})?$`);

export function cleanCell(cell: string): string {
  if (IS_CLEAN.test(cell)) return cell;
  return cell
    .replaceAll('\0', '')
    .replace(EDGES_IN_JS, '')
    .replace(/\r\n?/g, '\n')
    .replaceAll('\u00a0', ' ')
    .normalize();
}

export function cleanCellSql(cell: string): string {
  // `nfc_normalize` would cut a value short at a NUL.
  const trimmed = `regexp_replace(replace(${cell}, chr(0), ''), '${forRe2(EDGES)}', '', 'g')`;
  const cleaned = `nfc_normalize(replace(regexp_replace(${trimmed}, '\\r\\n?', chr(10), 'g'), chr(160), ' '))`;
  return `CASE WHEN regexp_full_match(${cell}, '${CLEAN}') THEN ${cell} ELSE ${cleaned} END`;
}

export function isFilled(cell: string): boolean {
  return VISIBLE.test(cell);
}

export function isFilledSql(cell: string): string {
  return `regexp_matches(${cell}, '${forRe2(VISIBLE.source)}')`;
}

function forRe2(pattern: string): string {
  return pattern.replaceAll('\\u{', '\\x{');
}
