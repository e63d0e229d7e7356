import type { Detector } from './detector';

export const contractViolation: Detector = {
  name: 'contract-violation',
  title: 'Contract violation',
  description: 'A table no longer keeps its data contract.',
  reliesOn: ['schemaMetadata', 'status'],
  run: () => ({ drafts: [], gaps: [] }),
};
