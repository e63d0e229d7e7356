import { isPresent } from '@/engine/base/collections';
import { findLink } from '@/engine/catalog/graph/find-link';
import { assetOf, hopsOf, type Place } from '@/engine/catalog/place';
import type { GraphView } from './graph-view';
import { ViewBuilder } from './view-builder';
import type { ViewContext } from './view-context';

export interface ProofView extends GraphView {
  /** False when the catalog has changed since the finding, and lacks a part of its proof. */
  isWhole: boolean;
}

/** Lights exactly the edges of a proof. */
export function proofView(context: ViewContext, proof: readonly (readonly Place[])[]): ProofView {
  const builder = new ViewBuilder(context);
  const paths = proof.map((path) => path.map(context.find));
  let isWhole = paths.every((path) => path.every(isPresent));
  for (const path of paths) {
    for (const vertex of path.filter(isPresent)) builder.light(vertex);
    for (const [from, to] of hopsOf(path)) {
      const link = from && to && findLink(context.catalog, from, to);
      if (link) builder.connect(link, 'lit');
      else isWhole = false;
    }
  }
  const starts = paths.map((path) => path.find(isPresent)).filter(isPresent);
  return { ...builder.build(starts.map(assetOf)), isWhole };
}
