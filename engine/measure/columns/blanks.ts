import { squash, wordSet } from '@/engine/util/words';

/** The ways that people and programs write that there is no value, in lower case and without separators. */
export const BLANK_WORDS = wordSet(`
  na nan null nil none blank empty missing undefined unknown unk tbd notapplicable notavailable notknown
  notrecorded notspecified notstated notprovided unbekannt inconnu desconocido`);

export function isBlank(value: string): boolean {
  return /^([\p{P}\s]*|\\N)$/u.test(value) || BLANK_WORDS.has(squash(value));
}
