import { unique } from '@/engine/base/collections';

/** Commas, semicolons, tabs and new lines part phrases, except inside the parentheses of a URN. */
export function splitPhrases(text: string): string[] {
  const phrases = [''];
  let depth = 0;
  for (const character of text) {
    if (character === '(') depth++;
    if (character === ')' && depth > 0) depth--;
    if (depth === 0 && ',;\t\n'.includes(character)) phrases.push('');
    else phrases[phrases.length - 1] += character;
  }
  return unique(phrases.map((phrase) => phrase.trim()).filter(Boolean));
}
