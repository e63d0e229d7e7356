/** Whether two JSON values are equal, with their keys in the same order. */
export function isSameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false;
  if (Array.isArray(a) || Array.isArray(b)) {
    if (!Array.isArray(a) || !Array.isArray(b) || a.length !== b.length) return false;
    for (let at = 0; at < a.length; at++) if (!isSameJson(a[at], b[at])) return false;
    return true;
  }
  // Loops, since a rescan spends more time here than in any other function.
  const keys = Object.keys(b);
  let at = 0;
  for (const key in a)
    if (key !== keys[at++] || !isSameJson(a[key as keyof object], b[key as keyof object])) return false;
  return at === keys.length;
}
