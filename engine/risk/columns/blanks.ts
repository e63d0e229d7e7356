import { squash, wordSet } from '@/engine/base/words';

/** The ways that people and programs write that there is no value, in lower case and without separators. */
export const BLANK_WORDS = wordSet(`
  na nan null nil none blank empty missing undefined unknown unk tbd notapplicable notavailable notknown
  notrecorded notspecified notstated notprovided declined refused withheld nodata prefernottosay
  ka keineangabe unbekannt inconnu nonrenseigné desconocido sindatos desconhecido sconosciuto onbekend brakdanych`);

export function isBlank(value: string): boolean {
  return /^([\p{P}\s]*|\\N)$/u.test(value) || BLANK_WORDS.has(squash(value));
}
