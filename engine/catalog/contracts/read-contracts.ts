import { groupBy, NONE, uniqueBy } from '@/engine/base/collections';
import type { Aspects } from '@/engine/catalog/aspects/schemas';
import type { AspectStore } from '@/engine/catalog/aspects/store';
import { reduceFieldPath } from '@/engine/catalog/column-lookup';
import { columnTypeOf } from '@/engine/catalog/column-type';
import type { Asset } from '@/engine/catalog/types';
import { termsOf } from './clause';
import type { Contract } from './contract';
import { columnsInLogic, DBT_CONTRACT, FROM_PROJECT } from './dbt-assertion';
import { clausesIn } from './own-assertion';

const NO_MEANINGS: Contract['meanings'] = new Map();

/** The schema contracts that are in force, by the table that must keep them. `urns` gives their order. */
export function readContracts(
  store: AspectStore,
  urns: readonly string[],
  byUrn: ReadonlyMap<string, Asset>,
): Map<Asset, Contract[]> {
  const proposed = proposedAssertions(store, urns);
  const contracts = urns
    .filter((urn) => urn.startsWith('urn:li:assertion:'))
    .flatMap((assertion): Contract[] => {
      const promise = promiseOf(assertion, store.get(assertion));
      const asset = promise && byUrn.get(promise.entity);
      if (!promise || asset?.kind !== 'dataset' || promise.columns.length === 0) return [];
      return proposed.has(assertion) && promise.origin !== 'lineament'
        ? []
        : [{ ...promise, assertion, asset }];
    });
  const byAsset = groupBy(contracts, ({ asset }) => asset);
  // A project's own contract is newer than DataHub's copy of it.
  for (const [asset, own] of byAsset) {
    if (own.some(({ origin }) => origin === 'project'))
      byAsset.set(
        asset,
        own.filter(({ origin }) => origin !== 'dbt'),
      );
  }
  return byAsset;
}

/** Those of data contracts that nobody has accepted yet. */
function proposedAssertions(store: AspectStore, urns: readonly string[]): Set<string> {
  return new Set(
    urns
      .filter((urn) => urn.startsWith('urn:li:dataContract:'))
      .map((urn) => store.get(urn))
      .filter(({ dataContractStatus, status }) => dataContractStatus?.state === 'PENDING' && !status?.removed)
      .flatMap(({ dataContractProperties }) => dataContractProperties?.schema ?? [])
      .map(({ assertion }) => assertion),
  );
}

function promiseOf(urn: string, aspects: Aspects): Omit<Contract, 'assertion' | 'asset'> | null {
  const { customAssertion: custom, schemaAssertion: native } = aspects.assertionInfo ?? {};
  const plain = { allowsMissing: false, allowsExtra: false, meanings: NO_MEANINGS, clauses: NONE };
  if (aspects.status?.removed) return null;
  if (custom?.nativeType === DBT_CONTRACT && custom.entity) {
    const origin = urn.startsWith(FROM_PROJECT) ? 'project' : 'dbt';
    return { ...plain, origin, entity: custom.entity, columns: columnsInLogic(custom.logic ?? '') };
  }
  if (!native) return null;
  const { entity, schema, compatibility } = native;
  const clauses = clausesIn(aspects);
  if (clauses.length > 0) return { ...plain, ...termsOf(clauses), origin: 'lineament', entity, clauses };
  const columns = schema.fields.map(({ fieldPath, nativeDataType, type }) => ({
    name: reduceFieldPath(fieldPath),
    nativeType: nativeDataType || null,
    type: columnTypeOf(type),
  }));
  return {
    ...{ ...plain, origin: 'datahub', entity },
    // The branches of a union share a name.
    columns: uniqueBy(columns, ({ name }) => name),
    allowsMissing: compatibility === 'SUBSET',
    allowsExtra: compatibility === 'SUPERSET',
  };
}
