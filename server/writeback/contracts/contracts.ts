import { LineamentError } from '@/engine/base/errors';
import type { ChangeRequest } from '@/engine/change/review-change';
import { contractChangeSet } from '@/engine/contracts/change-sets';
import type { ChangeSet } from '@/engine/writeback/proposals/change-set';
import type { Caller } from '@/server/core/caller';
import type { ContractCase, NoContract } from '@/server/core/graph/contract-queries';
import { askGraph } from '@/server/core/graph/explore';
import type { Consent } from '@/server/writeback/approve';
import {
  approveChangeSet,
  type ChangeSetPreview,
  type ChangeSetResult,
  previewChangeSet,
} from '@/server/writeback/change-sets';
import { openTarget } from '@/server/writeback/open-target';
import { dataContractUrn } from './data-contract-urn';

interface ContractRequest extends ChangeRequest {
  catalogId: string;
}

export type ContractView = Omit<ContractCase, 'plan'>;

/** From the last scan alone, so it answers while DataHub is down. */
export async function getContract(
  caller: Caller,
  request: ContractRequest,
): Promise<ContractView | NoContract> {
  const found = await caseFor(caller, request);
  return 'obstacle' in found ? found : { draft: found.draft, standing: found.standing };
}

export async function previewContract(caller: Caller, request: ContractRequest): Promise<ChangeSetPreview> {
  return previewChangeSet(caller, request.catalogId, await changeSetFor(caller, request));
}

export async function approveContract(
  caller: Caller,
  request: ContractRequest & Consent,
): Promise<ChangeSetResult> {
  return approveChangeSet(caller, request.catalogId, await changeSetFor(caller, request), request);
}

async function caseFor(
  caller: Caller,
  { catalogId, asset, column, change }: ContractRequest,
): Promise<ContractCase | NoContract> {
  return askGraph(caller, catalogId, 'contractCase', { asset, column, change });
}

async function changeSetFor(caller: Caller, request: ContractRequest): Promise<ChangeSet> {
  const found = await caseFor(caller, request);
  if ('obstacle' in found) throw new LineamentError('bad-input', found.obstacle);
  const { plan } = found;
  const target = await openTarget(caller, request.catalogId);
  return contractChangeSet(plan, await dataContractUrn(target, plan.table.asset));
}
