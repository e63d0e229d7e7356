import { type Family, type FamilyReading, familyOfName } from '@/engine/measure/columns/families';
import { memoize } from '@/engine/util/collections';
import { singular, wordSet, wordsOf } from '@/engine/util/words';
import { isOfAnother, POSTAL_PURPOSES } from './vocabulary';

/** What a name says in any table. `foreign` is a fact about something else, as `warehouse_city` is. */
export type Phrase =
  (FamilyReading & { needs: 'patient' | 'address' | 'people' | 'date' | null }) | 'foreign' | null;

/** Digits, the parents of a nested field, and the source table that Tableau appends in parentheses. */
const SURROUNDINGS = /^.*\.|\d+|\s\([^()]*\)$/g;
/** After a term, these leave it the subject of the name. Any other word makes it a mere topic: `gender_flag`. */
const FORMS = wordSet(`
  abbr abbreviation area band bin bracket bucket c category cd class clean cm code day decade desc description
  digit family group id identity iso key label level model name number pc prefix range raw status string text
  title type usd value year`);
/** `condition_id` numbers a record, and `diagnosis_type` says which list its code is from. */
const NO_HEALTH_FACT = wordSet('id key number type');
const PREPOSITIONS = wordSet('at for in of on');
/** A time with one of these in its name is the pipeline's, and says nothing of the person. */
const HOUSEKEEPING = wordSet(`
  airbyte as batch dbt deleted etl extracted fivetran ingested ingestion inserted load loaded model modified
  partition processed refreshed report run snapshot sync synced update updated valid`);
/** `sales_this_month` is a figure for a time, and not a time. */
const SPANS = wordSet('per this prior previous');
const MOMENTS = wordSet('at dt on ts');
const STATISTICS = wordSet('avg average count has is mean median n num pct percent');
const AMOUNTS = wordSet('total spend paid');
const NO_AMOUNT = wordSet('code count currency flag id key status type');
/** An order has a state and a search result a rank, so these need more than the word. */
const NEEDS = new Map<string, 'address' | 'people'>([
  ['state', 'address'],
  ['location', 'people'],
  ['rank', 'people'],
  ['job', 'people'],
  ['relationship', 'people'],
  ['language', 'people'],
]);

export function createPhraseReader(isPerson: (word: string) => boolean): (name: string) => Phrase {
  const readSpelling = memoize((spelling: string) => readPhrase(wordsOf(spelling), isPerson));
  // A number changes no meaning, so `diagnosis_code_1` to `diagnosis_code_25` are read once.
  return memoize((name: string) => readSpelling(name.replace(SURROUNDINGS, ' ')));
}

/** A catalog's names are more varied than a file's headers, so a family's term must be what the name is about. */
function readPhrase(words: string[], isPerson: (word: string) => boolean): Phrase {
  const spaced = words.join(' ');
  const clinical = familyOfName(spaced, { hasPatient: true });
  if (!clinical) return AMOUNTS.has(words.at(-1) ?? '') ? amountOf(words) : null;
  if (STATISTICS.has(words[0] ?? '')) return null;
  const reading = (clinical.family === 'health' && familyOfName(spaced, { hasPatient: false })) || null;
  const found = reading?.family === 'health' ? reading : clinical;
  if (found.family === 'temporal') return timeOf(words, found);
  if (found.family === 'financial') return amountOf(words, found);

  const modifiers = modifiersOf(words, found);
  if (!modifiers) return null;
  if (modifiers.some((word) => isOfAnother(word) && !familyOfWord(word))) return 'foreign';
  if (found.family === 'health') return { ...found, needs: found === reading ? null : 'patient' };
  const needs = NEEDS.get(found.term) ?? null;
  const owner = modifiers.at(-1);
  if (needs === null || owner === undefined) return { ...found, needs };
  const isOfPerson = isPerson(owner) || POSTAL_PURPOSES.has(owner) || owner === 'address';
  return isOfPerson ? { ...found, needs: null } : null;
}

/** Amounts and dates single people out only for somebody who already knows much about them. */
export function isWeak(family: Family): boolean {
  return family === 'financial' || family === 'temporal';
}

/** `date_created` is a time and `start_date_missing` is not, and only their types tell them apart. */
function timeOf(words: string[], reading: FamilyReading): Phrase {
  if (words.some((word) => HOUSEKEEPING.has(word) || SPANS.has(word))) return null;
  const endsInTime = MOMENTS.has(words.at(-1) ?? '') || modifiersOf(words, reading) !== null;
  return { ...reading, needs: endsInTime ? null : 'date' };
}

function amountOf(words: string[], reading?: FamilyReading): Phrase {
  const last = words.at(-1) ?? '';
  // `loan_purpose` and `balance_currency` are about an amount without being one.
  const isTopic =
    reading && reading.term !== 'amount' && !words.includes('amount') && !modifiersOf(words, reading);
  if (isTopic || NO_AMOUNT.has(last)) return null;
  return { family: 'financial', term: 'amount', isCoarse: false, ...reading, needs: null };
}

/** The words before the term, if the term is what the name is about: `billing_zip_code`, `age_at_admission`. */
function modifiersOf(words: string[], { family, term }: FamilyReading): string[] | null {
  for (let start = 0; start < words.length; start++) {
    for (let end = start + 1; end <= words.length; end++) {
      const written = words.slice(start, end).join('');
      if (written !== term && singular(written) !== term) continue;
      const after = words.slice(end).map(singular);
      const clause = after.findIndex((word) => PREPOSITIONS.has(word));
      const isForm = (word: string): boolean =>
        (FORMS.has(word) && !(family === 'health' && NO_HEALTH_FACT.has(word))) ||
        familyOfWord(word) === family;
      return (clause === -1 ? after : after.slice(0, clause)).every(isForm) ? words.slice(0, start) : null;
    }
  }
  return null;
}

function familyOfWord(word: string): Family | undefined {
  return familyOfName(word, { hasPatient: false })?.family;
}
