import type { DbtNode } from './artifacts';

/** A column of one node that refers to a column of another, as a `relationships` test declares. */
export interface Relationship {
  child: string;
  column: string;
  parent: string;
  field: string;
}

export function relationshipOf({
  test_metadata: test,
  attached_node,
  depends_on,
}: DbtNode): Relationship | [] {
  const { column_name: column, field } = test?.kwargs ?? {};
  const nodes = depends_on?.nodes ?? [];
  // Older manifests and tests of sources name no attached node. dbt lists it last.
  const child = attached_node ?? nodes.at(-1);
  if (test?.name !== 'relationships' || typeof column !== 'string' || typeof field !== 'string' || !child)
    return [];
  return { child, column, parent: nodes.find((id) => id !== child) ?? child, field };
}
