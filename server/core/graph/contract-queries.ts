import { LineamentError } from '@/engine/base/errors';
import { CONTRACT_NAMES } from '@/engine/catalog/contracts/contract';
import { asWritten } from '@/engine/catalog/dbt/as-written';
import type { ChangeRequest } from '@/engine/change/review-change';
import type { ContractPlan } from '@/engine/contracts/change-sets';
import type { ContractDraft } from '@/engine/contracts/draft';
import { caseOf, draftContract } from '@/engine/contracts/draft-contract';
import { planContract } from '@/engine/contracts/plan';
import { type ContractResult, resultOf } from '@/engine/contracts/results';
import type { LoadedSnapshot } from './loaded-snapshot';

export interface ContractCase {
  draft: ContractDraft;
  plan: ContractPlan;
  /** The contracts that the table has, as of the last scan. */
  standing: (ContractResult & { name: string })[];
}

/** Why none can be drafted, as for a saved review whose column has gone since. */
export interface NoContract {
  obstacle: string;
}

function contractCase(snapshot: LoadedSnapshot, request: ChangeRequest): ContractCase | NoContract {
  const written = asWritten(snapshot.catalog).byUrn.get(request.asset);
  if (written && !snapshot.catalog.byUrn.has(written.urn))
    return { obstacle: `${written.name} is an ephemeral model, so it has no table to hold one.` };
  try {
    return draftCase(snapshot, request);
  } catch (error) {
    if (error instanceof LineamentError) return { obstacle: error.message };
    throw error;
  }
}

function draftCase({ catalog, source }: LoadedSnapshot, request: ChangeRequest): ContractCase {
  const subject = caseOf(catalog, request);
  const draft = draftContract(catalog, subject);
  return {
    draft,
    plan: planContract(catalog, subject, draft.clauses, source.entities),
    standing: (catalog.contracts.get(subject.table) ?? []).map((contract) => ({
      ...resultOf(contract, catalog),
      name: CONTRACT_NAMES[contract.origin],
    })),
  };
}

function dataContractOf({ source }: LoadedSnapshot, dataset: string): string | null {
  for (const [urn, { dataContractProperties, status }] of source.entities)
    if (dataContractProperties?.entity === dataset && !status?.removed) return urn;
  return null;
}

export const contractQueries = { contractCase, dataContractOf };
