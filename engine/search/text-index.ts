import MiniSearch from 'minisearch';
import { stemOf, tailsOf, termsOf } from './terms';

/** How well a text has a word. */
export const FIT = { word: 1, stem: 0.9, start: 0.7, inside: 0.4 };

/** One or two letters start some word of nearly every description. */
const MIN_PROSE_PREFIX = 3;

const TOKENIZERS: Record<string, (text: string) => string[]> = {
  words: termsOf,
  stems: (text) => termsOf(text).map(stemOf),
  tails: tailsOf,
};

/** Texts, by number. Each is indexed once, since names and descriptions recur all along a path of lineage. */
export class TextIndex {
  private readonly ids = new Map<string, number>();
  private readonly index: MiniSearch<{ id: number; text: string }>;

  constructor(private readonly kind: 'names' | 'prose') {
    this.index = new MiniSearch({
      fields: kind === 'names' ? ['words', 'stems', 'tails'] : ['words', 'stems'],
      extractField: ({ id, text }, field) => (field === 'id' ? id : text),
      tokenize: (text, field) => TOKENIZERS[field ?? '']?.(text) ?? [text],
      processTerm: (term) => term,
    });
  }

  add(text: string): number {
    const known = this.ids.get(text);
    if (known !== undefined) return known;
    const id = this.ids.size;
    this.ids.set(text, id);
    this.index.add({ id, text });
    return id;
  }

  /** Each text's `FIT` for the word, or 0. */
  fitsOf(word: string): Float64Array {
    const { index, kind } = this;
    const fits = new Float64Array(this.ids.size);
    const raise = (id: number, fit: number): void => {
      fits[id] = Math.max(fits[id] ?? 0, fit);
    };
    const prefix = kind === 'names' || word.length >= MIN_PROSE_PREFIX;
    for (const { id, terms } of index.search(word, { fields: ['words'], prefix }))
      raise(id, terms.includes(word) ? FIT.word : FIT.start);
    for (const { id } of index.search(stemOf(word), { fields: ['stems'] })) raise(id, FIT.stem);
    if (kind === 'names' && (word.length > 2 || /\p{Lo}/u.test(word)))
      for (const { id } of index.search(word, { fields: ['tails'], prefix })) raise(id, FIT.inside);
    return fits;
  }
}
