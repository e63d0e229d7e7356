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
