import * as z from 'zod';
import { count } from '@/engine/base/prose';
import { type Entity, isLive } from '@/engine/writeback/entity-view';
import { type AspectWrite, among, defineKind, factSchema, patch } from './kind';

const OUR_MARK = { createdBy: 'Lineament' };
const ENTRY = 'Lineament’s assertion';

export function isOurDataContract(contract: Entity | undefined): boolean {
  return contract?.dataContractStatus?.customProperties?.createdBy === OUR_MARK.createdBy;
}

/** Our assertion's place in the data contract of `asset`. */
export const contractEntry = defineKind({
  schema: factSchema('contract-entry', { asset: z.string(), assertion: z.string() }),
  key: ({ assertion }) => [assertion],
  describe: (_fact, want) =>
    `${want ? 'Add the assertion to' : 'Remove the assertion from'} the data contract`,
  reads: ({ entity, assertion }) => [entity, assertion],
  state({ entity, assertion }, view) {
    const { schema, freshness, dataQuality } =
      (isLive(view, entity) && view.get(entity)?.dataContractProperties) || {};
    const others = schema?.filter((other) => other.assertion !== assertion);
    const neighbours = Object.entries({ schema: others, freshness, quality: dataQuality }).flatMap(
      ([kind, entries]) => (entries?.length ? [count(entries.length, `${kind} assertion`)] : []),
    );
    const isListed = schema?.some((other) => other.assertion === assertion);
    return among(isListed ? [...neighbours, ENTRY] : neighbours, ENTRY);
  },
  obstacle: ({ assertion }, view) =>
    isLive(view, assertion) ? null : 'The assertion has not been written, so no contract can list it.',
  // Only our entry is patched in or out. A data contract that we created goes once it is empty.
  aspects({ entity, asset, assertion }, want, view) {
    const held = view.get(entity);
    const edit = patch(['schema', assertion], want && { assertion });
    // DataHub has no patch template for this aspect, so the patch names its own key.
    const keyed = { arrayPrimaryKeys: { schema: ['assertion'] }, patch: edit };
    const entry: AspectWrite = ['PATCH', 'dataContractProperties', keyed];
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
  },
  // `upsertDataContract` would drop the contract's raw text, and may find its URN too late.
  request: () => 'whole-aspects',
});
