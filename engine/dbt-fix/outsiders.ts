import { groupBy, unique } from '@/engine/base/collections';
import { answerableOwners, mention } from '@/engine/catalog/asset-summary';
import type { Place } from '@/engine/catalog/place';
import type { Catalog } from '@/engine/catalog/types';
import type { Affected, ChangeReview } from '@/engine/change/review';
import type { Draft } from './draft';
import type { Leftover } from './plan';
import type { Project, ProjectNode } from './project';

const OUTSIDE = 'It lies outside the dbt project.';
const NOT_SHOWN = 'The catalog says so, and its SQL in the project does not show how.';

/** What the review found, and no edit of the project reaches. */
export function outsidersOf(
  review: ChangeReview,
  catalog: Catalog,
  project: Project,
  draft: Draft,
): Leftover[] {
  const modelAt = ({ asset }: Place): ProjectNode | undefined => {
    const node = project.nodeOf(catalog.byUrn.get(asset));
    return node?.resource_type === 'source' ? undefined : node;
  };
  const isJudged = (node: ProjectNode): boolean =>
    [node, ...project.inlinedInto(node)].some((each) => draft.examined.has(each));
  /** A model on the way keeps its columns as they were, or is listed itself. One that a long path omits shields nothing. */
  const isShielded = ({ path }: Affected): boolean =>
    path.slice(1, -1).some((place) => {
      const node = modelAt(place);
      return node && !draft.reshaped.has(node);
    });
  const remaining = review.affected.filter((affected) => {
    if (affected.site) return false;
    const node = modelAt(affected);
    if (node && isJudged(node)) return false;
    return affected.effect === 'unconfirmed' || !isShielded(affected);
  });

  return [...groupBy(remaining, ({ asset }) => asset)].flatMap(([urn, places]): Leftover | [] => {
    const asset = catalog.byUrn.get(urn);
    const worst = places.find(({ effect }) => effect !== 'unconfirmed') ?? places[0];
    if (!asset || !worst) return [];
    const isUnconfirmed = worst.effect === 'unconfirmed';
    return {
      kind: isUnconfirmed ? 'unconfirmed' : 'outside',
      reason: isUnconfirmed ? worst.reason : `${worst.reason} ${modelAt(worst) ? NOT_SHOWN : OUTSIDE}`,
      name: mention(asset),
      asset: urn,
      path: null,
      owners: unique(answerableOwners(asset).map(({ name }) => name)),
    };
  });
}
