/** Nothing real is nested a fifth as deep, and what is would overflow the stack of whatever copies or prints it. */
export const MAX_DEPTH = 50;
export const TOO_DEEP = `nested more than ${MAX_DEPTH} deep`;

export function isTooDeep(value: unknown, room = MAX_DEPTH): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return room === 0 || Object.values(value).some((member) => isTooDeep(member, room - 1));
}

/** For text whose parser recurses. */
export function hasTooManyOpenBrackets(text: string): boolean {
  let depth = 0;
  for (const [bracket] of text.matchAll(/[[\]{}]/g)) {
    depth = Math.max(0, depth + (bracket === '[' || bracket === '{' ? 1 : -1));
    if (depth > MAX_DEPTH) return true;
  }
  return false;
}
