import { isPresent } from '@/engine/base/collections';
import { findLink } from '@/engine/catalog/graph/find-link';
import { assetOf, hopsOf, placeOf } from '@/engine/catalog/place';
import type { Finding } from '@/engine/findings/finding';
import { pathsOf } from '@/engine/findings/shorten-findings';
import { type GraphView, plainLink } from './graph-view';
import { ViewBuilder } from './view-builder';
import type { ViewContext } from './view-context';

export interface ProofView extends GraphView {
  /** False when the catalog has changed since the finding, and lacks a part of its proof. */
  isWhole: boolean;
}

/** Lights exactly the edges of a proof. */
export function proofView(context: ViewContext, proof: Finding['proof']): ProofView {
  const builder = new ViewBuilder(context);
  const places = pathsOf({ proof });
  const paths = places.map((path) => path.map(context.find));
  let isWhole = paths.every((path) => path.every(isPresent));
  for (const [index, path] of paths.entries()) {
    for (const vertex of path.filter(isPresent)) builder.light(vertex);
    for (const [hop, [from, to]] of hopsOf(path).entries()) {
      const omittedSteps = places[index]?.[hop + 1]?.omittedBefore;
      const link = from && to && findLink(context.catalog, from, to);
      if (from && to && omittedSteps)
        builder.add({ ...plainLink(placeOf(from), placeOf(to), 'omitted', 'lit'), omittedSteps });
      else if (link) builder.connect(link, 'lit');
      else isWhole = false;
    }
  }
  const starts = paths.map((path) => path.find(isPresent)).filter(isPresent);
  return { ...builder.build(starts.map(assetOf)), isWhole };
}
