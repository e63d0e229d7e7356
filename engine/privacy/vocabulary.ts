import { wordSet } from '@/engine/util/words';

export type PersonalKind =
  | 'email'
  | 'phone'
  | 'name'
  | 'address'
  | 'birth-date'
  | 'government-id'
  | 'payment'
  | 'health'
  | 'online-id'
  | 'location'
  | 'demographic'
  | 'person-key'
  | 'custom';

/** What must hold before a name counts as personal data. */
export type Condition =
  /** Nothing: only people have one. */
  | 'always'
  /** Warehouses and support desks have one too, so the name must not belong to a thing. */
  | 'not-of-a-thing'
  | 'person-in-table'
  /** The name says whose it is, or the table is a list of people. */
  | 'of-a-person'
  | 'patient-in-table'
  /** It never fires alone, but agrees with a label when the table has a person in it. */
  | 'agrees-only';

export interface HeadNoun {
  kind: PersonalKind;
  condition: Condition;
}

export const KIND_NOUNS: Record<PersonalKind, string> = {
  email: 'an email address',
  phone: 'a phone number',
  name: "a person's name",
  address: 'a street address',
  'birth-date': 'a date of birth',
  'government-id': 'a government ID',
  payment: 'a card or bank account number',
  health: 'health data',
  'online-id': 'an online identifier',
  location: "a person's location",
  demographic: 'a personal trait',
  'person-key': "a person's key",
  custom: 'personal data by your policy',
};

// Spelled without separators, so that `first_name`, `firstName` and `FIRSTNAME` are one entry.
const HEAD_NOUN_ROWS: [PersonalKind, Condition, string][] = [
  ['email', 'not-of-a-thing', 'email emailaddress emailid'],
  [
    'phone',
    'not-of-a-thing',
    `phone phonenumber telephone telephonenumber mobilenumber cellphone
     mobilephone contactnumber msisdn`,
  ],
  ['phone', 'of-a-person', 'mobile tel fax faxnumber'],
  [
    'name',
    'always',
    'firstname lastname middlename givenname maidenname surname forename namefirst namelast',
  ],
  ['name', 'not-of-a-thing', 'fullname familyname'],
  ['name', 'of-a-person', 'name displayname legalname preferredname nickname fname lname'],
  ['address', 'person-in-table', 'address addressline street streetaddress streetname'],
  ['birth-date', 'always', 'dob dateofbirth birthdate birthday'],
  [
    'government-id',
    'always',
    `ssn socialsecuritynumber nationalid nationalinsurancenumber passport driverslicense driverlicense
     drivinglicense nhsnumber aadhaar`,
  ],
  ['government-id', 'person-in-table', 'taxid taxnumber taxpayerid'],
  ['payment', 'not-of-a-thing', 'creditcardnumber cardnumber cardpan ccnumber iban bankaccountnumber cvv'],
  ['payment', 'of-a-person', 'creditcard bankaccount'],
  ['health', 'always', 'mrn medicalrecordnumber'],
  [
    'health',
    'patient-in-table',
    `diagnosis diagnosiscode diagcode dxcode icd icdcode icdcm procedurecode cpt cptcode hcpcs hcpcscode ndc
     ndccode snomed snomedcode loinc loinccode rxnorm rxnormcode drg drgcode conditioncode medication
     medicationcode medicationname prescription allergy bloodtype`,
  ],
  ['online-id', 'person-in-table', 'ip ipaddress imei'],
  ['online-id', 'of-a-person', 'username'],
  ['location', 'person-in-table', 'zip zipcode postcode postalcode'],
  [
    'location',
    'agrees-only',
    'city town county state province region country latitude longitude lat lon lng',
  ],
  [
    'demographic',
    'person-in-table',
    `gender sex ethnicity religion nationality maritalstatus sexualorientation birthyear
     yearofbirth placeofbirth birthplace`,
  ],
  ['demographic', 'of-a-person', 'race salary'],
  ['demographic', 'agrees-only', 'age income occupation jobtitle language'],
];

export const HEAD_NOUNS: ReadonlyMap<string, HeadNoun> = new Map(
  HEAD_NOUN_ROWS.flatMap(([kind, condition, nouns]) =>
    [...wordSet(nouns)].map((noun): [string, HeadNoun] => [noun, { kind, condition }]),
  ),
);

export const PEOPLE = wordSet(`
  applicant attendee author beneficiary borrower buyer candidate cardholder citizen client consumer contact
  cust customer donor driver emp employee enrollee guardian guest holder individual lead manager member participant
  passenger pat patient payroll people person physician player policyholder prospect recipient resident respondent rider
  shopper spouse staff student subscriber teacher tenant user visitor voter worker`);

export const PATIENTS = wordSet('pat patient member beneficiary enrollee person');

/** Places and bodies, which have an address, a phone and a mailbox of their own. */
export const ORGANISATIONS = wordSet(`
  agency airport branch brand business carrier center centre clinic company department dept depot facility group
  hospital hotel location manufacturer merchant office org organisation organization outlet pharmacy plant
  restaurant school shop site station store supplier team vendor venue warehouse`);

/** Other nouns that have a name without being a person. A table of them may still have people in it. */
export const THINGS = wordSet(`
  api app application calendar campaign category city contract country county currency date device domain file
  geography host mac oauth postcode product project region repo repository server service state support system
  template token wallet web website zip zipcode`);

/** A table with one of these in its name holds totals, whatever they are totals of. */
export const TOTALS = wordSet(
  'agg aggregate by count daily hourly metric monthly per stat total weekly yearly',
);

export const ABBREVIATIONS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    nm: 'name',
    nbr: 'number',
    num: 'number',
    no: 'number',
    numbers: 'number',
    cd: 'code',
    dt: 'date',
    addr: 'address',
    licence: 'license',
    acct: 'account',
  }),
);

/** A name that starts with one of these is a flag or a measure, whatever its head noun. */
export const MEASURE_PREFIXES = wordSet(`
  allow avg average can cnt count distinct has is max min n nb no num number pct percent send should sum
  total unique use`);

/** Anywhere before the head noun, these make it an event or a setting: `Opened Email`, `masked_ssn`. */
export const NOT_THE_VALUE = wordSet(`
  anonymised anonymized bounced by click clicked clickthrough delivered encrypted has hashed masked not opened
  opt optin optout per received redacted sent since tokenised tokenized unsubscribed via with without`);

/** An address after one of these is where a person gets post. */
export const POSTAL_PURPOSES = wordSet('billing delivery home mailing postal residential shipping');

/** Trailing words that leave the head noun as it is: `email_raw`, `phone_primary`. */
export const COLUMN_SUFFIXES = wordSet(`
  alt c clean e home lower new normalised normalized old personal primary raw secondary str text txt value work`);

/** Trailing words that only say that an ID or a trait is coded: `ssn_number`, `gender_code`. */
export const CODE_SUFFIXES = wordSet('code id number');

/** Trailing words that leave a table's subject as it is: `customer_details_v2`. */
export const TABLE_SUFFIXES = wordSet(`
  account archive backup catalog clean copy csv current data detail dim dimension directory export hist history info information json latest
  list lookup master parquet profile raw record replica roster snapshot stg staging table tbl v view vw`);

export const KEY_SUFFIXES = wordSet('id key uuid guid sk pk fk number');

export function identifiesAlone(kind: PersonalKind | null): boolean {
  return kind !== null && !['location', 'demographic', 'health', 'person-key'].includes(kind);
}

/** People who look after a row without being its subject. */
export const STAFF_ROLES = wordSet(
  'agent author doctor manager physician practitioner prescriber provider rep seller teacher',
);

/** Whether a word in front of a fact makes it somebody or something else's: `provider_zip`, `store_city`. */
export function isOfAnother(word: string): boolean {
  return ORGANISATIONS.has(word) || THINGS.has(word) || STAFF_ROLES.has(word) || word === 'practice';
}

/** Things that one person does or has, so that a table with a row for each has a row for each person. */
export const RECORDS = wordSet(`
  account admission appointment application booking call claim encounter event invoice loan order payment
  policy purchase reservation response ride session subscription survey ticket transaction trip visit`);
