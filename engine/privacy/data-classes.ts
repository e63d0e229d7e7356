/** The groups of the register, in the order of the page. */
export const CLASS_NAMES = {
  special: 'Special category',
  identifier: 'Direct identifier',
  financial: 'Pay and bank details',
  key: "Person's key",
  location: 'Location',
  'birth-date': 'Birth date',
  demographic: 'Demographic',
  occupation: 'Occupation',
  device: 'Device',
  content: 'Text and media',
  other: 'Other',
};

export type DataClass = keyof typeof CLASS_NAMES;

export const DATA_CLASSES = Object.keys(CLASS_NAMES) as DataClass[];

/** `missing` is what pii-regression reports. `none` is a column that it does not ask to have one. */
export const LABEL_STATES = ['labelled', 'missing', 'none'] as const;
export type LabelState = (typeof LABEL_STATES)[number];

export const LABEL_STATE_NAMES: Record<LabelState, string> = {
  labelled: 'Labelled',
  missing: 'Label missing',
  none: 'No label',
};

export const USE_NAMES = {
  queried: 'Queried in the last month',
  downstream: 'Read downstream',
  unread: 'No query or reader seen',
  unknown: 'Use unknown',
};
export type ColumnUse = keyof typeof USE_NAMES;

export const REGISTER_FACETS = ['class', 'evidence', 'label', 'use', 'platform', 'owner'] as const;
export type RegisterFacet = (typeof REGISTER_FACETS)[number];

/** The owner facet's value for a table that has none. */
export const UNOWNED = '(none)';
