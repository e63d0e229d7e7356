import { parseFieldUrn } from '@/engine/catalog/aspects/urn';
import { describeSubject } from './edit-exceptions';
import type { Policy } from './policy';

export type DeclaredKey = Policy['privacy']['keys'][number];

/** A later word on a column replaces an earlier one. */
export function withKey(current: readonly DeclaredKey[], added: DeclaredKey): DeclaredKey[] {
  return [...current.filter(({ column }) => column !== added.column), added];
}

/** "Postgres crm.addresses.owner holds the key Postgres crm.customers.id". */
export function describeKey({ column, references }: DeclaredKey): string {
  const nameOf = (entry: string): string => {
    const field = parseFieldUrn(entry);
    return field ? describeSubject({ asset: field.parent, column: field.path }) : entry;
  };
  return `${nameOf(column)} holds the key ${nameOf(references)}`;
}
