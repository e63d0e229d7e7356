import type { Asset, Column, ColumnType, Label } from '@/engine/catalog/types';
import {
  contextOf,
  FAMILIES,
  type Family,
  type FamilyReading,
  familyOfName,
} from '@/engine/measure/columns/families';
import { memoize } from '@/engine/util/collections';
import { singular, squash, wordSet, wordsOf } from '@/engine/util/words';
import type { Evidence } from './evidence';
import type { NameReader } from './name-reader';
import { isOfAnother, POSTAL_PURPOSES } from './vocabulary';

export interface ColumnClass extends Evidence {
  family: Family;
  /** A wider form, such as a birth year or a region, which narrows the crowd less. */
  isCoarse: boolean;
}

/** What a name says in any table. `foreign` is a fact about something else, as `warehouse_city` is. */
type Phrase = (FamilyReading & { needs: 'patient' | 'address' | 'people' | null }) | 'foreign' | null;

/** After a term, these leave it the subject of the name. Any other word makes it a mere topic: `gender_flag`. */
const FORMS = wordSet(`
  abbr abbreviation area band bin bracket bucket c category cd class clean cm code day decade desc description
  digit family group id identity iso key label level model name number pc prefix range raw status string text
  title type value year`);
/** `condition_id` numbers a record, and `diagnosis_type` says which list its code is from. */
const NO_HEALTH_FACT = wordSet('id key number type');
const PREPOSITIONS = wordSet('at for in of on');
/** A time with one of these in its name is the pipeline's, and says nothing of the person. */
const HOUSEKEEPING = wordSet(`
  airbyte as batch dbt deleted etl extracted fivetran ingested ingestion inserted load loaded model modified
  partition processed refreshed report run snapshot sync synced update updated valid`);
const STATISTICS = wordSet('avg average count has is mean median n num pct percent');
const HUMAN = /gender|sex|ethnic|religion|marital|nationality|citizenship/i;
const AMOUNTS = wordSet('total spend paid');
const NO_AMOUNT = wordSet('code count flag id key status type');
/** An order has a state and a search result a rank, so these need more than the word. */
const NEEDS = new Map<string, 'address' | 'people'>([
  ['state', 'address'],
  ['location', 'people'],
  ['rank', 'people'],
  ['job', 'people'],
  ['relationship', 'people'],
  ['language', 'people'],
]);
const UNFIT_TYPES: Partial<Record<ColumnType, (reading: FamilyReading) => boolean>> = {
  boolean: ({ family }) => family !== 'health' && family !== 'demographic',
  date: ({ family }) => family !== 'temporal' && family !== 'birth-date',
  // A numeric `handling_time` is a duration.
  number: ({ family, term }) => family === 'temporal' && term === 'time',
};

/** Reads the family that one column claims for itself. A catalog's names are more varied than a file's headers. */
export class FamilyReader {
  constructor(private readonly names: NameReader) {}

  read(column: Column): ColumnClass | 'foreign' | null {
    const phrase = this.phraseOf(column.name);
    if (phrase === 'foreign') return phrase;
    const named = phrase && this.holds(phrase, column) ? phrase : null;
    const labelled = column.labels.length > 0 ? this.readLabels(column, named) : null;
    if (labelled || !named) return labelled;
    const basis = column.type === 'unknown' ? 'name' : 'type';
    return { family: named.family, isCoarse: named.isCoarse, basis, witness: column, label: null };
  }

  /** Whether the column claims a fact that only people have. A ticket has an age and a page a language. */
  isHuman(column: Column): boolean {
    const found = this.read(column);
    if (found === null || found === 'foreign') return false;
    if (found.family === 'birth-date') return !found.isCoarse || /birth|yob/i.test(column.name);
    return found.family === 'demographic' && (found.label !== null || HUMAN.test(column.name));
  }

  /** Whether a table is named after a family, as a list of postcodes or of diagnoses is. */
  namesAFamily(tableName: string): boolean {
    const phrase = this.phraseOf(tableName);
    return phrase !== null && phrase !== 'foreign' && !isWeak(phrase.family);
  }

  private readLabels(column: Column, named: FamilyReading | null): ColumnClass | null {
    for (const kind of ['term', 'tag'] as const) {
      for (const label of column.labels.filter((one) => one.kind === kind)) {
        const phrase = this.phraseOfLabel(label);
        if (!phrase || phrase === 'foreign' || (phrase.needs === 'patient' && !this.hasPatient(column.asset)))
          continue;
        // BI tools tag every date as Temporal, a date of birth too.
        if (named && isWeak(phrase.family) && !isWeak(named.family)) continue;
        const isCoarse = phrase.isCoarse || (named?.family === phrase.family && named.isCoarse);
        return { family: phrase.family, isCoarse, basis: kind, witness: column, label };
      }
    }
    return null;
  }

  private holds(phrase: Exclude<Phrase, 'foreign' | null>, { asset, type }: Column): boolean {
    if (UNFIT_TYPES[type]?.(phrase)) return false;
    if (phrase.needs === 'patient') return this.hasPatient(asset);
    if (phrase.needs === 'address') return this.hasAddress(asset);
    return phrase.needs === null || this.names.tableOf(asset).subject === 'people';
  }

  private readonly hasPatient = memoize(
    ({ name, columns }: Asset): boolean =>
      contextOf([wordsOf(name).map(singular).join(' '), ...columns.map((column) => column.name)]).hasPatient,
  );

  private readonly hasAddress = memoize(
    (asset: Asset): boolean =>
      ['people', 'addresses'].includes(this.names.tableOf(asset).subject ?? '') ||
      asset.columns.some(({ name }) => {
        const phrase = this.phraseOf(name);
        return phrase !== 'foreign' && phrase?.family === 'location' && phrase.needs === null;
      }),
  );

  private readonly phraseOfLabel = memoize((label: Label): Phrase => {
    const familyNamed = (name: string): Phrase => {
      const spelled = singular(squash(name.split(/[.:/]/).at(-1) ?? '').replace(/(data|information)$/, ''));
      const family = FAMILIES.find((one) => squash(one) === spelled);
      return family ? { family, term: spelled, isCoarse: false, needs: null } : null;
    };
    const own = familyNamed(label.name) ?? this.phraseOf(label.name.split(/[:/]/).at(-1) ?? '');
    return own ?? label.broader.map(familyNamed).find(Boolean) ?? null;
  });

  private readonly phraseOf = memoize((name: string): Phrase => {
    // Tableau appends the source table in parentheses, and nested fields put their parents in front.
    const words = wordsOf(name.slice(name.lastIndexOf('.') + 1).replace(/\s\([^()]*\)$/, ''));
    const spaced = words.join(' ');
    const clinical = familyOfName(spaced, { hasPatient: true });
    if (!clinical) return AMOUNTS.has(words.at(-1) ?? '') ? amountOf(words) : null;
    if (STATISTICS.has(words[0] ?? '')) return null;
    const reading = (clinical.family === 'health' && familyOfName(spaced, { hasPatient: false })) || null;
    const found = reading?.family === 'health' ? reading : clinical;
    if (found.family === 'temporal')
      return words.some((word) => HOUSEKEEPING.has(word)) ? null : { ...found, needs: null };
    if (found.family === 'financial') return amountOf(words, found);

    const modifiers = modifiersOf(words, found);
    if (!modifiers) return null;
    if (modifiers.some((word) => isOfAnother(word) && !familyOfName(word, { hasPatient: false })))
      return 'foreign';
    if (found.family === 'health') return { ...found, needs: found === reading ? null : 'patient' };
    const needs = NEEDS.get(found.term) ?? null;
    const owner = modifiers.at(-1);
    if (needs === null || owner === undefined) return { ...found, needs };
    const isOfPerson = this.names.isPerson(owner) || POSTAL_PURPOSES.has(owner) || owner === 'address';
    return isOfPerson ? { ...found, needs: null } : null;
  });
}

/** Amounts and dates single people out only for somebody who already knows much about them. */
export function isWeak(family: Family): boolean {
  return family === 'financial' || family === 'temporal';
}

function amountOf(words: string[], reading?: FamilyReading): Phrase {
  const last = words.at(-1) ?? '';
  const isTopic =
    reading?.term === 'loan' && familyOfName(last, { hasPatient: false })?.family !== 'financial';
  if (isTopic || NO_AMOUNT.has(last)) return null;
  return { family: 'financial', term: 'amount', isCoarse: false, ...reading, needs: null };
}

/** The words before the term, if the term is what the name is about: `billing_zip_code`, `age_at_admission`. */
function modifiersOf(allWords: string[], { family, term }: FamilyReading): string[] | null {
  const words = allWords.filter((word) => !/^\d/.test(word));
  for (let start = 0; start < words.length; start++) {
    for (let end = start + 1; end <= words.length; end++) {
      const written = words.slice(start, end).join('');
      if (written !== term && singular(written) !== term) continue;
      const after = words.slice(end).map(singular);
      const clause = after.findIndex((word) => PREPOSITIONS.has(word));
      const isForm = (word: string): boolean =>
        (FORMS.has(word) && !(family === 'health' && NO_HEALTH_FACT.has(word))) ||
        familyOfName(word, { hasPatient: false })?.family === family;
      return (clause === -1 ? after : after.slice(0, clause)).every(isForm) ? words.slice(0, start) : null;
    }
  }
  return null;
}
