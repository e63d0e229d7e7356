import { identityOf } from '@/engine/catalog/contracts/clause';
import type { Outcome } from '@/engine/catalog/contracts/contract';
import { assertionInfoOf, clausesIn } from '@/engine/catalog/contracts/own-assertion';
import { type AspectWrite, patch, type Stamp } from './aspect-write';
import type { FactOf } from './change';
import type { Entity } from './entity-view';

export const RESULT_TYPES: Record<Outcome, string> = { kept: 'SUCCESS', broken: 'FAILURE', unknown: 'ERROR' };
const OUR_MARK = { createdBy: 'Lineament' };

export function isOurDataContract(contract: Entity | undefined): boolean {
  return contract?.dataContractStatus?.customProperties?.createdBy === OUR_MARK.createdBy;
}

/** The assertion is written whole, with the clauses that other approvals gave it. It goes with its last clause. */
export function clauseWrites(
  { asset, clause }: FactOf<'clause'>,
  want: boolean,
  held: Entity | undefined,
  stamp: Stamp,
): AspectWrite[] {
  const others = clausesIn(held).filter((other) => identityOf(other) !== identityOf(clause));
  const clauses = want ? [...others, clause] : others;
  const status: AspectWrite = ['UPSERT', 'status', { removed: clauses.length === 0 }];
  return clauses.length === 0
    ? [status]
    : [['UPSERT', 'assertionInfo', assertionInfoOf(asset, clauses, stamp)], status];
}

/** Only our entry is patched in or out. A data contract that we created goes once it is empty. */
export function entryWrites(
  { asset, assertion }: FactOf<'contract-entry'>,
  want: boolean,
  held: Entity | undefined,
): AspectWrite[] {
  // DataHub has no patch template for this aspect, so the patch names its own key.
  const entry: AspectWrite = [
    'PATCH',
    'dataContractProperties',
    {
      arrayPrimaryKeys: { schema: ['assertion'] },
      patch: patch(['schema', assertion], want && { assertion }),
    },
  ];
  if (!want) {
    const { schema, freshness, dataQuality } = held?.dataContractProperties ?? {};
    const isEmpty = [schema, freshness, dataQuality]
      .flatMap((entries) => entries ?? [])
      .every((other) => other.assertion === assertion);
    return isEmpty && isOurDataContract(held) ? [entry, ['UPSERT', 'status', { removed: true }]] : [entry];
  }
  const creation: AspectWrite[] = [
    ['CREATE', 'dataContractProperties', { entity: asset }],
    ['CREATE', 'dataContractStatus', { state: 'ACTIVE', customProperties: OUR_MARK }],
  ];
  const revival: AspectWrite[] = held?.status?.removed ? [['UPSERT', 'status', { removed: false }]] : [];
  return [...(held?.dataContractProperties ? [] : creation), entry, ...revival];
}

/** It carries the time of its scan, and DataHub keeps one event for one time, so sending it twice adds no run. */
export function resultWrites({
  entity,
  asset,
  outcome,
  details,
  time,
}: FactOf<'contract-result'>): AspectWrite[] {
  const result = {
    type: RESULT_TYPES[outcome],
    nativeResults: { details },
    ...(outcome === 'unknown' && { error: { type: 'INSUFFICIENT_DATA' } }),
  };
  const run = { timestampMillis: time, runId: `lineament-${time}`, status: 'COMPLETE' };
  return [['UPSERT', 'assertionRunEvent', { ...run, assertionUrn: entity, asserteeUrn: asset, result }]];
}
