import { mention } from '@/engine/catalog/asset-summary';
import type { Column, Label } from '@/engine/catalog/types';

/** The kinds of evidence for a class, strongest first. `type` is a name whose column's type agrees. */
export const BASES = ['term', 'tag', 'type', 'name'] as const;
export type Basis = (typeof BASES)[number];

export const BASIS_NAMES: Record<Basis, string> = {
  term: 'Glossary term',
  tag: 'Tag',
  type: 'Type and name',
  name: 'Name',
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
  const sign = basis === 'type' ? `name and type (${witness.nativeType ?? witness.type})` : 'name';
  return elsewhere ? `the ${sign} of ${elsewhere}` : `its ${sign}`;
}
