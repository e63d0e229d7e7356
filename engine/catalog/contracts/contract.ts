import type { Asset } from '@/engine/catalog/types';
import type { Clause, Terms } from './clause';

/** `dbt` reached us through DataHub, and `project` straight from dbt's artifacts. */
export type ContractOrigin = 'lineament' | 'datahub' | 'dbt' | 'project';

/** What one assertion promises about a table's columns. */
export interface Contract extends Terms {
  assertion: string;
  asset: Asset;
  /** The URN of the asset that the assertion names. */
  entity: string;
  origin: ContractOrigin;
  allowsMissing: boolean;
  /** For our own. */
  clauses: readonly Clause[];
}

export const CONTRACT_NAMES: Record<ContractOrigin, string> = {
  lineament: 'Lineament contract',
  datahub: 'DataHub schema assertion',
  dbt: 'dbt contract',
  project: 'dbt contract',
};

export const CONTRACT_OUTCOMES = ['kept', 'broken', 'unknown'] as const;
export type Outcome = (typeof CONTRACT_OUTCOMES)[number];
