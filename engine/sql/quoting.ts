import { dialectNamed } from './dialects';

export function isBackticked(grammar: string): boolean {
  return dialectNamed(grammar).text.nameQuotes[0] === '`';
}

/** The name as the warehouse stores it. DataHub and dbt lower the names that some store in upper case. */
export function storedName(name: string, grammar: string): string {
  const isLowered = dialectNamed(grammar).folding === 'upper' && /^[a-z_][a-z0-9_$]*$/.test(name);
  return isLowered ? name.toUpperCase() : name;
}

/** Null for a name that cannot be quoted safely. */
export function quoted(name: string, grammar: string): string | null {
  const { text, writing } = dialectNamed(grammar);
  const [opener] = text.nameQuotes;
  const closer = opener === '[' ? ']' : opener;
  // Whether a backslash escapes depends on the dialect and on its settings.
  const isUnsafe = /[\p{Cc}\p{Cs}\\]/u.test(name) || (!writing.canEscapeQuote && name.includes(closer));
  if (name === '' || isUnsafe) return null;
  return `${opener}${storedName(name, grammar).replaceAll(closer, closer + closer)}${closer}`;
}
