import * as z from 'zod';
import { listOf, truncate } from '@/engine/base/prose';
import { mention } from '@/engine/catalog/asset-summary';
import { CONTRACT_OUTCOMES, type Contract } from '@/engine/catalog/contracts/contract';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { driftStatus } from './change-sets';
import { DOUBTS, judge } from './judge';

export const contractResultSchema = z.object({
  assertion: z.string(),
  entity: z.string(),
  /** The table, as people read it. */
  subject: z.string(),
  outcome: z.enum(CONTRACT_OUTCOMES),
  /** In a sentence. */
  details: z.string(),
});
export type ContractResult = z.output<typeof contractResultSchema>;

export function resultOf(contract: Contract, catalog: Catalog): ContractResult {
  const { breaches, doubts } = judge(contract, catalog);
  const about = { assertion: contract.assertion, entity: contract.entity, subject: mention(contract.asset) };
  if (breaches.length > 0) {
    const faults = breaches.map(({ name, fault }) => `${name} ${fault}`);
    return { ...about, outcome: 'broken', details: truncate(`${listOf(faults, 10)}.`, 2000) };
  }
  const [doubt] = doubts;
  return doubt
    ? { ...about, outcome: 'unknown', details: `The table has ${DOUBTS[doubt.why]}` }
    : { ...about, outcome: 'kept', details: 'The table keeps every promise.' };
}

/** Of our own contracts. The policy hides findings, and has no say in whether a promise is kept. */
export function ownResults(catalog: Catalog): ContractResult[] {
  return [...catalog.contracts.values()]
    .flat()
    .filter(({ origin }) => origin === 'lineament')
    .map((contract) => resultOf(contract, catalog));
}

/** `drift_status` is written after the scan that decides it, so the value that this scan read is the last one's. */
export function withCurrentDriftStatus(asset: Asset, catalog: Catalog): Asset['properties'] {
  const contract = catalog.contracts.get(asset)?.find(({ origin }) => origin === 'lineament');
  if (!contract) return asset.properties;
  const { property, value } = driftStatus(asset.urn, resultOf(contract, catalog).outcome, 'latest');
  return asset.properties.map((one) =>
    one.urn === property ? { ...one, values: [value], text: value } : one,
  );
}
