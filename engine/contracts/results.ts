import { listOf, truncate } from '@/engine/base/prose';
import { mention } from '@/engine/catalog/asset-summary';
import type { Contract, Outcome } from '@/engine/catalog/contracts/contract';
import type { Catalog } from '@/engine/catalog/types';
import { DOUBTS, judge } from './judge';

/** Stored with a scan. Released data must keep opening, so only add optional fields. */
export interface ContractResult {
  assertion: string;
  entity: string;
  /** The table, as people read it. */
  subject: string;
  outcome: Outcome;
  /** In a sentence. */
  details: string;
}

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
