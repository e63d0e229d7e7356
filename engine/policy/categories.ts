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

/** Amounts and dates single people out only for somebody who already knows much about them. */
export function isWeak(family: Family): boolean {
  return family === 'financial' || family === 'temporal';
}

/**
 * The part that a column plays in re-identification. An `identifier` points to a person alone, and a `key` through
 * another table. Outsiders may know a `quasi-identifier`, and would like to learn what is `sensitive`.
 * `content` is free text or a file that may hold anything.
 */
export type Role = 'identifier' | 'key' | 'quasi-identifier' | 'sensitive' | 'content';

interface Traits {
  /** Completes "It holds". */
  noun: string;
  role: Role;
  /** Facts of two families single a person out when they meet. */
  family?: Family;
  /** How much harm a missing label does. Without it, the column is in the register and needs no label. */
  harm?: 'special' | 'grave' | 'plain';
  /** The shortest common names of a label for it. */
  labels?: string[];
}

const identifier = (noun: string, harm: Traits['harm'], ...labels: string[]): Traits => ({
  noun,
  role: 'identifier',
  harm,
  labels,
});
const trait = (noun: string, family: Family, harm?: Traits['harm'], ...labels: string[]): Traits => ({
  noun,
  role: 'quasi-identifier',
  family,
  harm,
  labels,
});
const special = (noun: string, family: Family, ...labels: string[]): Traits => ({
  noun,
  role: 'sensitive',
  family,
  harm: 'special',
  labels,
});

/** Fideslang's data categories (https://ethyca.github.io/fideslang/). Trade-union membership is our own. */
const TABLE = {
  user: { noun: 'personal data', role: 'sensitive', harm: 'plain' },
  'user.unique_id': { noun: "a person's key", role: 'key' },
  'user.name': identifier("a person's name", 'plain', 'Name'),
  'user.name.first': identifier("a person's name", 'plain', 'Name'),
  'user.name.last': identifier("a person's name", 'plain', 'Name'),
  'user.contact.email': identifier('an email address', 'plain', 'Email Address'),
  'user.contact.phone_number': identifier('a phone number', 'plain', 'Phone Number'),
  'user.contact.fax_number': identifier('a fax number', 'plain', 'Phone Number'),
  'user.contact.url': identifier("a link to a person's page", 'plain', 'Online Identifier'),
  'user.contact.address': identifier('a street address', 'plain', 'Street Address'),
  'user.contact.address.street': identifier('a street address', 'plain', 'Street Address'),
  'user.contact.address.postal_code': trait('a postcode', 'location', 'plain', 'Postcode'),
  'user.contact.address.city': trait('a town', 'location'),
  'user.contact.address.state': trait('a region', 'location'),
  'user.contact.address.country': trait('a country', 'location'),
  'user.location': trait("a person's location", 'location'),
  'user.location.precise': trait("a person's coordinates", 'location', 'plain', 'Geolocation'),
  'user.account.username': identifier('an online identifier', 'plain', 'Online Identifier'),
  'user.social': identifier('a social media account', 'plain', 'Online Identifier'),
  'user.device': trait('a kind of device', 'device'),
  'user.device.ip_address': identifier('an IP address', 'plain', 'Online Identifier'),
  'user.device.cookie_id': identifier("a cookie's ID", 'plain', 'Online Identifier'),
  'user.device.device_id': identifier("a device's ID", 'plain', 'Online Identifier'),
  'user.authorization.credentials': {
    noun: 'a password or the like',
    role: 'sensitive',
    harm: 'grave',
    labels: ['Credentials'],
  },
  'user.government_id': identifier('a government ID', 'grave', 'Government ID'),
  'user.government_id.national_identification_number': identifier(
    'a government ID',
    'grave',
    'Government ID',
  ),
  'user.government_id.passport_number': identifier('a passport number', 'grave', 'Government ID'),
  'user.government_id.drivers_license_number': identifier(
    "a driving licence's number",
    'grave',
    'Government ID',
  ),
  'user.government_id.immigration': {
    noun: 'an immigration status or paper',
    role: 'sensitive',
    harm: 'grave',
    labels: ['Government ID'],
  },
  'user.government_id.vehicle_registration': identifier("a vehicle's registration", 'plain', 'Government ID'),
  'user.financial': {
    noun: "a person's pay or finances",
    role: 'sensitive',
    family: 'financial',
    harm: 'grave',
    labels: ['Financial Data'],
  },
  'user.financial.bank_account': identifier('a bank account number', 'grave', 'Bank Account'),
  'user.financial.credit_card': identifier('a card number', 'grave', 'Credit Card'),
  'user.demographic': trait('a personal trait', 'demographic'),
  'user.demographic.date_of_birth': trait('a date of birth', 'birth-date', 'plain', 'Date of Birth'),
  'user.demographic.age_range': trait('an age', 'birth-date'),
  'user.demographic.gender': trait('a gender', 'demographic', 'plain', 'Gender'),
  'user.demographic.marital_status': trait('a marital status', 'demographic', 'plain', 'Marital Status'),
  'user.demographic.profile': trait('a nationality or an origin', 'demographic', 'plain', 'Nationality'),
  'user.demographic.language': trait('a language', 'demographic'),
  'user.job_title': trait('a job', 'occupation'),
  'user.workplace': trait('a workplace', 'occupation'),
  'user.demographic.race_ethnicity': special('racial or ethnic origin', 'demographic', 'Ethnicity'),
  'user.demographic.religious_belief': special('religion or belief', 'demographic', 'Religion'),
  'user.demographic.political_opinion': special('political opinions', 'demographic', 'Political Opinion'),
  'user.demographic.trade_union_membership': special(
    'trade-union membership',
    'demographic',
    'Trade Union Membership',
  ),
  'user.demographic.sexual_orientation': special(
    'sex life or orientation',
    'demographic',
    'Sexual Orientation',
  ),
  'user.criminal_history': special('a criminal record', 'demographic', 'Criminal Record'),
  'user.health_and_medical': special('health data', 'health', 'Health Data'),
  'user.health_and_medical.genetic': special('genetic data', 'health', 'Genetic Data'),
  'user.health_and_medical.record_id': {
    noun: 'a medical record number',
    role: 'key',
    harm: 'special',
    labels: ['Health Data'],
  },
  'user.health_and_medical.insurance_beneficiary_id': identifier(
    'a health insurance number',
    'special',
    'Health Data',
  ),
  'user.biometric': identifier('biometric data', 'special', 'Biometric Data'),
  'user.biometric.fingerprint': identifier('a fingerprint', 'special', 'Biometric Data'),
  'user.biometric.voice': identifier('a voiceprint', 'special', 'Biometric Data'),
  'user.content.self_image': {
    noun: 'a photo of a person',
    role: 'content',
    harm: 'plain',
    labels: ['Photo'],
  },
  'user.content.private': {
    noun: 'a recording or a CV',
    role: 'content',
    harm: 'plain',
    labels: ['Personal Content'],
  },
  'user.content': { noun: 'free text that may hold personal data', role: 'content' },
  'user.payment': trait('an amount', 'financial'),
  'user.behavior': trait('a date', 'temporal'),
} satisfies Record<string, Traits>;

export type Category = keyof typeof TABLE;

export const CATEGORIES: Record<Category, Traits> = TABLE;
export const CATEGORY_KEYS = Object.keys(TABLE) as [Category, ...Category[]];

export const FORMS = ['plain', 'coarse', 'hashed'] as const;
export type Form = (typeof FORMS)[number];

export const PERSON_KINDS = ['customer', 'employee', 'candidate', 'patient', 'student'] as const;
export type PersonKind = (typeof PERSON_KINDS)[number];

/** Under Article 9 or 10 of the GDPR. */
export function isSpecial(category: Category): boolean {
  return CATEGORIES[category].harm === 'special';
}

/** A special category, a government ID, a password, pay or bank details. */
export function isHighRisk(category: Category): boolean {
  return isSpecial(category) || CATEGORIES[category].harm === 'grave';
}

/** When somebody did something, or what it cost. That matters only beside other facts, and is not in the register. */
export function isEvent(category: Category): boolean {
  return category === 'user.payment' || category === 'user.behavior';
}

/** From 0 up. A column with several sources takes the class of the gravest. */
export function harmRankOf(category: Category): number {
  const { harm, role } = CATEGORIES[category];
  if (isEvent(category)) return 0;
  if (harm === 'special' || harm === 'grave') return harm === 'special' ? 6 : 5;
  if (role === 'identifier') return 4;
  return harm ? 3 : 1 + Number(role !== 'key');
}

/** Whether it is personal wherever it stands, and not only beside a person. */
export function identifiesAlone(category: Category): boolean {
  return CATEGORIES[category].role === 'identifier' || category === 'user.demographic.date_of_birth';
}
