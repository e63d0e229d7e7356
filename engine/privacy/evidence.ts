import { mention } from '@/engine/catalog/asset-summary';
import type { Column, Label } from '@/engine/catalog/types';

/** The kinds of evidence for a class, strongest first. `type` is a name whose column's type agrees. */
export const BASES = ['policy', 'term', 'tag', 'type', 'name', 'key', 'description'] as const;
export type Basis = (typeof BASES)[number];

export const BASIS_NAMES: Record<Basis, string> = {
  policy: 'Confirmed in the policy',
  term: 'Glossary term',
  tag: 'Tag',
  type: 'Type and name',
  name: 'Name',
  key: 'JSON key',
  description: 'Description',
};

export interface Evidence {
  basis: Basis;
  /** The column that holds the evidence: this one, or one upstream of it. */
  witness: Column;
  label: Label | null;
}

export function outranks(a: Evidence, b: Evidence): boolean {
  return BASES.indexOf(a.basis) < BASES.indexOf(b.basis);
}

/** "its name and type (DATE)", "the glossary term Postcode on zip in Postgres tickets". */
export function describeEvidence({ basis, witness, label }: Evidence, column: Column): string {
  const elsewhere = witness === column ? null : `${witness.name} in ${mention(witness.asset)}`;
  if (label)
    return `the ${BASIS_NAMES[basis].toLowerCase()} ${label.name}${elsewhere ? ` on ${elsewhere}` : ''}`;
  if (basis === 'policy') return `the policy's word on ${elsewhere ?? 'it'}`;
  const sign =
    basis === 'type'
      ? `name and type (${witness.nativeType ?? witness.type})`
      : basis.replace('key', 'JSON key');
  return elsewhere ? `the ${sign} of ${elsewhere}` : `its ${sign}`;
}
