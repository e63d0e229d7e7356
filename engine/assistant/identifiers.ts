import { unique } from '@/engine/base/collections';
import { listOf, truncate } from '@/engine/base/prose';
import { textsOf } from './answers';
import { lastPartOf, TOKENS } from './glossary';
import { promptOf } from './prompt';
import type { Task } from './task';

const ADDRESSES = /\b(?:urn:|www\.|[a-z][a-z0-9+]*:\/\/)\S+|[^\s@]+@[^\s@]+\.\S+/gi;
const QUOTED = /`([^`]+)`/g;
/** snake_case, camelCase, or words joined by a dot, but not "e.g" or "1.5". */
const LOOKS_LIKE_A_NAME = /_|^\p{Ll}+\p{Lu}|\p{L}[\p{L}\p{N}]+\.\p{L}[\p{L}\p{N}]/u;

/**
 * The identifiers in an answer that are not in its input. Our own tools add to the glossary, and the text of any other
 * tool adds nothing, so a planted document cannot vouch for a name.
 */
export function inventedIn(task: Task, answer: unknown): string[] {
  const lower = (texts: string[]): Set<string> => new Set(texts.map((text) => text.toLowerCase()));
  const places = lower(task.glossary.flatMap(({ id, place }) => [id, lastPartOf(id), place.asset]));
  const { system, prompt } = promptOf(task);
  const words = lower(`${system} ${prompt} ${JSON.stringify(task.lookedUp ?? [])}`.match(TOKENS) ?? []);
  const isPlace = (name: string): boolean => places.has(name.trim().toLowerCase());
  const isKnown = (token: string): boolean => isPlace(token) || words.has(token.toLowerCase());

  const inProse = (text: string): string[] => {
    const rest = text.replace(ADDRESSES, ' ');
    const addresses = (text.match(ADDRESSES) ?? []).map((address) => address.replace(/[.,;`]+$/, ''));
    const quoted = [...rest.matchAll(QUOTED)].flatMap(([, inner = '']) => inner.match(TOKENS) ?? []);
    const nameLike = (rest.match(TOKENS) ?? []).filter((token) => LOOKS_LIKE_A_NAME.test(token));
    return [...addresses, ...quoted, ...nameLike].filter((token) => !isKnown(token));
  };
  const { names, prose } = textsOf(answer);
  // A whole path, copied from the input, invents nothing.
  const named = names.flatMap((name) => name.split(' -> '));
  return unique([...named.filter((name) => !isPlace(name)), ...prose.flatMap(inProse)]);
}

export function checkIdentifiers(task: Task, answer: unknown): string | null {
  const invented = inventedIn(task, answer).map((name) => `"${truncate(name, 60)}"`);
  return invented.length > 0 ? `It names what was not in its input: ${listOf(invented)}.` : null;
}
