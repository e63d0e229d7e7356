/** Later files overwrite earlier ones, so `2-data.json` must come before `10-fixes.json`. */
export function compareFileNames(a: string, b: string): number {
  return a.localeCompare(b, 'en', { numeric: true });
}
