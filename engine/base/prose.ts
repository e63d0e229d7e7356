export function formatNumber(value: number): string {
  if (value < 1000) return String(value);
  // The first use of a locale loads its data, which a short command would notice.
  return Number.isSafeInteger(value)
    ? String(value).replace(/\B(?=(\d{3})+$)/g, ',')
    : value.toLocaleString('en-US');
}

/** `count(2, 'copy', 'copies')` is "2 copies". */
export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${formatNumber(amount)} ${amount === 1 ? singular : plural}`;
}

/** "a", "a and b", "a, b and c", "a, b, c and 4 more". */
export function listOf(names: readonly string[], most = 3): string {
  const shown =
    names.length > most + 1 ? [...names.slice(0, most), `${formatNumber(names.length - most)} more`] : names;
  if (shown.length <= 1) return shown.join('');
  return `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

/** "a", "a or b", "a, b or c". */
export function eitherOf(names: readonly string[]): string {
  return names.length > 1 ? `${names.slice(0, -1).join(', ')} or ${names.at(-1)}` : names.join('');
}

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function truncate(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).toWellFormed()}…`;
}
