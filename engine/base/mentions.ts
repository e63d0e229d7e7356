import { groupBy } from './collections';

export const MAX_COMMENT_LENGTH = 5000;

export interface Mentionable {
  id: string;
  name: string;
  email: string;
}

export interface TextPart {
  text: string;
  /** Set where the text is an @ and this person's name or address. */
  person?: Mentionable;
}

/** An @ inside a word, as in an address, starts no mention. */
const START = /(?<![\p{L}\p{N}_@])@/gu;
const GOES_ON = /^(?:[\p{L}\p{N}_@]|[.+-][\p{L}\p{N}])/u;

/** What to write after the @ for each person: their name, or their address if the name could mean another. */
export function handlesOf(people: readonly Mentionable[]): Map<Mentionable, string> {
  const namesakes = groupBy(people, ({ name }) => name.toLowerCase());
  const isClear = (name: string): boolean =>
    !name.includes('@') && namesakes.get(name.toLowerCase())?.length === 1;
  return new Map(people.map((person) => [person, isClear(person.name) ? person.name : person.email]));
}

/** Cuts a text at its mentions of these people. The parts join up to the text again. */
export function splitAtMentions(text: string, people: readonly Mentionable[]): TextPart[] {
  const spellings = [
    ...[...handlesOf(people)].flatMap(([person, handle]) =>
      [handle, person.email].map((spelling) => ({ person, spelling })),
    ),
    // A name that two people share mentions nobody, not even somebody whose name is the start of it.
    ...people.map(({ name }) => ({ person: undefined, spelling: name })),
  ].sort((a, b) => b.spelling.length - a.spelling.length);
  const parts: TextPart[] = [];
  let from = 0;
  for (const { index } of text.matchAll(START)) {
    if (index < from) continue;
    const found = spellings.find(({ spelling }) => {
      const end = index + 1 + spelling.length;
      return (
        text.slice(index + 1, end).toLowerCase() === spelling.toLowerCase() &&
        !GOES_ON.test(text.slice(end, end + 3))
      );
    });
    if (!found?.person) continue;
    const end = index + 1 + found.spelling.length;
    parts.push({ text: text.slice(from, index) }, { text: text.slice(index, end), person: found.person });
    from = end;
  }
  return [...parts, { text: text.slice(from) }].filter((part) => part.text !== '');
}

/** The mention that is being typed at the end of a text: where its @ is, and what follows. */
export function openMentionIn(text: string): { start: number; typed: string } | null {
  const start = [...text.matchAll(START)].at(-1)?.index;
  if (start === undefined) return null;
  const typed = text.slice(start + 1);
  return /^\s|\n/.test(typed) ? null : { start, typed };
}
