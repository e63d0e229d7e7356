import { digestOf } from '@/engine/base/digest';
import type { AspectStore } from '@/engine/catalog/aspects/store';
import type { PromisedColumn } from './clause';

// DataHub's dbt connector keeps a model's contract as a custom assertion whose logic has a line for each column.
// See _create_schema_assertion_for_contract in DataHub. A project that is read directly is given the same shape.

export const DBT_CONTRACT = 'dbt_contract_schema';
export const FROM_PROJECT = 'urn:li:assertion:dbt-project-';

interface ContractedNode {
  columns?: Record<string, { name: string; data_type?: string | null }> | null;
}

export function applyDbtContract(store: AspectStore, entity: string, { columns }: ContractedNode): void {
  const logic = Object.values(columns ?? {})
    .map(({ name, data_type: type }) => `${name}: ${type?.replace(/\s+/g, ' ') || 'unknown'}`)
    .join('\n');
  store.touch(FROM_PROJECT + digestOf(entity).slice(0, 24)).assertionInfo = {
    customAssertion: { entity, nativeType: DBT_CONTRACT, logic },
  };
}

export function columnsInLogic(logic: string): PromisedColumn[] {
  const columns: PromisedColumn[] = [];
  let depth = 0;
  for (const line of logic.split('\n')) {
    const [, name, type = line] = (depth === 0 && /^(.+?): (.*)$/.exec(line)) || [];
    // The type of a struct may run over several lines.
    depth += type.replace(/[^(<]/g, '').length - type.replace(/[^)>]/g, '').length;
    if (name === undefined) continue;
    const nativeType = type === 'unknown' ? null : type;
    columns.push({ name: name.replace(/^["`](.*)["`]$/, '$1'), nativeType, type: 'unknown' });
  }
  return columns;
}
