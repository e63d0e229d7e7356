import type { Clause } from '@/engine/catalog/contracts/clause';
import type { Outcome } from '@/engine/catalog/contracts/contract';
import type { Fact, FactOf } from '@/engine/writeback/change';
import { addition, type ChangeSet } from '@/engine/writeback/proposals/change-set';
import { newTag } from '@/engine/writeback/proposals/personal-label';
import type { Target } from '@/engine/writeback/proposals/proposal';
import { labelStep, type Step } from '@/engine/writeback/proposals/step';
import type { Release } from './releases';

/** What approving a draft writes, and where. */
export interface ContractPlan {
  table: Target;
  /** Null for one that does not exist yet. */
  column: Target | null;
  assertion: string;
  clauses: Clause[];
  releases: Release[];
  reason: string;
}

const TAG = {
  name: 'Under contract',
  definition: 'A data contract makes promises about this, and every scan checks them.',
};
const DRIFT_STATUS = {
  kind: 'property-definition',
  entity: 'urn:li:structuredProperty:lineament.drift_status',
  name: 'drift_status',
  text: 'Whether the table kept its Lineament contract at the last scan: stable, drifted or unknown.',
} as const satisfies Fact;
const STATUSES: Record<Outcome, string> = { kept: 'stable', broken: 'drifted', unknown: 'unknown' };

export function driftStatus(
  entity: string,
  outcome: Outcome,
  status: 'initial' | 'latest',
): FactOf<'property'> {
  const { entity: property, name } = DRIFT_STATUS;
  return { kind: 'property', entity, property, name, value: STATUSES[outcome], status };
}

export function contractChangeSet(plan: ContractPlan, dataContract: string): ChangeSet {
  const { table, column, assertion, clauses, releases, reason } = plan;
  const { asset } = table;
  const onTable = (fact: Fact, more: Partial<Step> = {}): Step =>
    addition(fact, table.title, { target: table, ...more });
  const tag = (at: Target): Step => {
    const { change, ...more } = labelStep(at, newTag(TAG.name), true, TAG.definition);
    return addition(change.fact, at.title, more);
  };
  const [first, ...others] = clauses.map((clause) =>
    onTable({ kind: 'clause', entity: assertion, asset, clause }),
  );
  return {
    topic: `contract ${assertion} ${column?.column ?? ''}`,
    title: `Put ${(column ?? table).title} under contract`,
    reason,
    steps: [
      // As one step, since a meaning is pinned only on a column that is.
      ...(first ? [{ ...first, alongside: others.map(({ change }) => change) }] : []),
      ...releases.map(({ clause, isSucceeded }) =>
        onTable({ kind: 'clause', entity: assertion, asset, clause }, { isTicked: isSucceeded }),
      ),
      onTable({ kind: 'contract-entry', entity: dataContract, asset, assertion }),
      ...(column ? [tag(column)] : []),
      tag(table),
      onTable(driftStatus(asset, 'kept', 'initial'), { needs: DRIFT_STATUS }),
    ],
  };
}
