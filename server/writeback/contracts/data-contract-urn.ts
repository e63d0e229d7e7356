import { createHash } from 'node:crypto';
import { isPresent } from '@/engine/base/collections';
import { digestOf } from '@/engine/base/digest';
import { isOurDataContract } from '@/engine/writeback/kinds/contract-entry';
import type { Target } from '@/server/writeback/write-target';

/** Where DataHub's SDK and connectors put a dataset's contract: `datahub_guid` of its URN, in Python's JSON. */
export function conventionalUrn(entity: string): string {
  const json = JSON.stringify({ entity }).replace(
    /[^ -~]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return `urn:li:dataContract:${createHash('md5').update(json).digest('hex')}`;
}

/** A dataset should have one data contract, so ours joins any that it has. One that somebody deleted stays deleted. */
export async function dataContractUrn(target: Target, dataset: string): Promise<string> {
  const spare = `urn:li:dataContract:lineament-${digestOf(dataset).slice(0, 24)}`;
  const candidates = [await target.contractOf(dataset), conventionalUrn(dataset)].filter(isPresent);
  const view = await target.read(candidates);
  return (
    candidates.find((urn) => !view.get(urn)?.status?.removed || isOurDataContract(view.get(urn))) ?? spare
  );
}
