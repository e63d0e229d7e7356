import { applyDbtContract } from '@/engine/catalog/contracts/dbt-assertion';
import { assertionInfoOf, ownAssertionUrn } from '@/engine/catalog/contracts/own-assertion';
import { caseOf, draftContract } from '@/engine/contracts/draft-contract';
import { aspects, storeOf, urn } from './records';
import { catalogWithSql } from './sql';

const CLASSES = [
  [/^(varchar|text|string|uuid)/i, 'StringType'],
  [/^(date|time)/i, 'DateType'],
  [/^(struct|record|array|variant)/i, 'RecordType'],
  [/^(number|dec|numeric|int|bigint|float|double)/i, 'NumberType'],
];

/** Fields from `{ column: 'native type' }`, where the type may be followed by a description in double quotes. */
export const fieldsOf = (types) =>
  Object.entries(types).map(([fieldPath, text]) => {
    const [nativeDataType, description] = text.split(/ ?"/);
    const typeClass = CLASSES.find(([pattern]) => pattern.test(nativeDataType))?.[1] ?? 'NullType';
    return {
      fieldPath,
      nativeDataType,
      description,
      type: { type: { [`com.linkedin.schema.${typeClass}`]: {} } },
    };
  });

export const schemaOf = (types) => ({ schemaMetadata: { fields: fieldsOf(types) } });

export function draftFor(records, asset, column, change) {
  const catalog = catalogWithSql(records);
  return draftContract(catalog, caseOf(catalog, { asset: urn(asset), column, change }));
}

/** Our assertion, as approving the draft for this change would write it. */
export function approved(records, asset, column, change) {
  const { clauses } = draftFor(records, asset, column, change);
  const stamp = { time: 1, actor: 'urn:li:corpuser:lineament' };
  return aspects(ownAssertionUrn(urn(asset)), { assertionInfo: assertionInfoOf(urn(asset), clauses, stamp) });
}

export const THEIR_ASSERTION = 'urn:li:assertion:theirs';

export function schemaAssertion(asset, types, compatibility = 'SUPERSET') {
  const assertion = { entity: urn(asset), compatibility, schema: { fields: fieldsOf(types) } };
  return aspects(THEIR_ASSERTION, { assertionInfo: { type: 'DATA_SCHEMA', schemaAssertion: assertion } });
}

/** As DataHub's dbt connector writes it. */
export function ingestedDbtContract(asset, logic) {
  const customAssertion = { type: 'dbt', entity: urn(asset), nativeType: 'dbt_contract_schema', logic };
  return aspects('urn:li:assertion:dbt', { assertionInfo: { type: 'CUSTOM', customAssertion } });
}

export function projectContract(asset, types) {
  const store = storeOf([]);
  const columns = Object.entries(types).map(([name, data_type]) => [name, { name, data_type }]);
  applyDbtContract(store, urn(asset), { columns: Object.fromEntries(columns) });
  return [...store.entities].flatMap(([assertion, held]) => aspects(assertion, held));
}
