import type { ReactNode } from 'react';
import type { Place } from '@/engine/catalog/place';
import type { ProposedChange } from '@/engine/change/proposed-change';

export interface ContractPanelProps {
  catalogId: string;
  subject: Place;
  change: ProposedChange;
}

export function ContractPanel(_props: ContractPanelProps): ReactNode {
  return null;
}
