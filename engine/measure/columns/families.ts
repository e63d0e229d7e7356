import { singular, wordSet, wordsOf } from '@/engine/util/words';

/** Kinds of fact that an outsider may know, and that single a person out when they meet. */
export const FAMILIES = [
  'location',
  'birth-date',
  'demographic',
  'occupation',
  'health',
  'financial',
  'device',
  'temporal',
] as const;

export type Family = (typeof FAMILIES)[number];

export const FAMILY_NAMES: Record<Family, string> = {
  location: 'Location',
  'birth-date': 'Birth date',
  demographic: 'Demographic',
  occupation: 'Occupation',
  health: 'Health',
  financial: 'Financial',
  device: 'Device',
  temporal: 'Temporal',
};

export interface FamilyReading {
  family: Family;
  /** The word or words that say so, without separators. */
  term: string;
  /** A wider form, such as a birth year or a region, which narrows the crowd less. */
  isCoarse: boolean;
}

/** What the rest of the table is about. */
export interface FamilyContext {
  hasPatient: boolean;
}

// Spelled without separators and in the singular. The third column holds the coarser forms.
const TERM_ROWS: [Family, string, string][] = [
  [
    'location',
    `zip zipcode postcode postalcode postal plz pincode codepostal city town village suburb neighborhood
     neighbourhood borough municipality censustract latitude longitude lat lon lng geohash location
     birthplace placeofbirth`,
    'county district state province region territory country residence',
  ],
  [
    'birth-date',
    'dob dateofbirth birthdate birthday birth born geburtsdatum datedenaissance fechadenacimiento',
    'age yob birthyear yearofbirth birthmonth monthofbirth',
  ],
  [
    'demographic',
    `gender sex geschlecht sexe sexo race ethnicity ethnic religion nationality citizenship marital
     maritalstatus sexualorientation language education householdsize familysize children dependent
     veteran relationship`,
    '',
  ],
  [
    'occupation',
    'occupation profession job jobtitle employer rank',
    'employment workclass industry department seniority tenure',
  ],
  [
    'health',
    `diagnosis diagnose diag dx icd disease illness symptom medication drug prescription allergy bloodtype
     bloodgroup disability bmi smoker pregnancy pregnant hiv medicalcondition healthcondition cpt snomed`,
    '',
  ],
  [
    'financial',
    'income salary wage earning networth creditscore creditlimit balance debt loan mortgage amount',
    '',
  ],
  ['device', 'device useragent screenresolution handset phonemodel', 'browser os operatingsystem'],
  ['temporal', 'date datetime timestamp time', 'year month quarter week'],
];

/** A parcel has a condition and a weight too, so these are health only among patients. */
const HEALTH_AMONG_PATIENTS = wordSet('condition procedure treatment height weight');
/** After a term, these make it a coarser form: `age_band`, `zip_prefix`. */
const COARSENING = wordSet('area band bracket bucket class decade group prefix range year');
/** Before a term, these make the column a total, a flag or a fact about something else. */
const NOT_OF_A_PERSON = wordSet(`
  avg average count has is max mean median min sum total account app branch company file item order product
  store supplier vendor warehouse`);
const LONGEST_TERM = 3;

const TERMS: ReadonlyMap<string, Omit<FamilyReading, 'term'>> = new Map(
  TERM_ROWS.flatMap(([family, exact, coarse]) =>
    [exact, coarse].flatMap((terms, at) =>
      [...wordSet(terms)].map((term) => [term, { family, isCoarse: at === 1 }] as const),
    ),
  ),
);

/** The family that a column's name suggests. A time is the weakest, so `birth_date` is no mere date. */
export function familyOfName(name: string, { hasPatient }: FamilyContext): FamilyReading | null {
  const words = wordsOf(name);
  const readings = words.flatMap((_, start) => readingAt(words, start, hasPatient) ?? []);
  const strongest = readings.find(({ family }) => family !== 'temporal') ?? readings[0];
  // `diagnosis_date` and `loan_date` say when, not what.
  const when = readings.at(-1);
  if (when?.family === 'temporal' && strongest?.family !== 'birth-date') return when;
  if (strongest) return strongest;
  const isMoment = words.length > 1 && ['at', 'on', 'dt', 'ts'].includes(words.at(-1) ?? '');
  return isMoment ? { family: 'temporal', term: 'date', isCoarse: false } : null;
}

/** Whether a table with these columns is about patients. */
export function contextOf(names: readonly string[]): FamilyContext {
  const isClinical = (name: string): boolean =>
    wordsOf(name).some((word) => ['patient', 'mrn', 'admission', 'admitted', 'hospital'].includes(word)) ||
    familyOfName(name, { hasPatient: false })?.family === 'health';
  return { hasPatient: names.some(isClinical) };
}

function readingAt(words: readonly string[], start: number, hasPatient: boolean): FamilyReading | null {
  for (let end = Math.min(words.length, start + LONGEST_TERM); end > start; end--) {
    const written = words.slice(start, end).join('');
    const term = TERMS.has(written) ? written : singular(written);
    const entry =
      TERMS.get(term) ??
      (hasPatient && HEALTH_AMONG_PATIENTS.has(term) ? { family: 'health' as const, isCoarse: false } : null);
    if (!entry) continue;
    // The date of an order is still when its customer did something.
    const isOfThing = words.slice(0, start).some((word) => NOT_OF_A_PERSON.has(word));
    if (isOfThing && entry.family !== 'temporal' && entry.family !== 'financial') return null;
    const isCoarse = entry.isCoarse || words.slice(end).some((word) => COARSENING.has(word));
    return { family: entry.family, term, isCoarse };
  }
  return null;
}
