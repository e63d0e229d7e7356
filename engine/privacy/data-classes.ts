import { FAMILIES, FAMILY_NAMES, type Family } from '@/engine/measure/columns/families';

export type DataClass = 'identifier' | 'key' | Family | 'other';

/** The classes of the register, in the order of the page. */
export const DATA_CLASSES: readonly DataClass[] = ['identifier', 'key', ...FAMILIES, 'other'];

export const CLASS_NAMES: Record<DataClass, string> = {
  identifier: 'Direct identifier',
  key: "Person's key",
  ...FAMILY_NAMES,
  other: 'Other',
};

/** `missing` is what pii-regression reports. `none` is a column that it does not ask to have one. */
const LABEL_STATES = ['labelled', 'missing', 'none'] as const;
export type LabelState = (typeof LABEL_STATES)[number];

export const LABEL_STATE_NAMES: Record<LabelState, string> = {
  labelled: 'Labelled',
  missing: 'Label missing',
  none: 'No label',
};

export const REGISTER_FACETS = ['class', 'evidence', 'label', 'platform', 'owner'] as const;
export type RegisterFacet = (typeof REGISTER_FACETS)[number];

/** The owner facet's value for a table that has none. */
export const UNOWNED = '(none)';
