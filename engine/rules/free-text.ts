import { unique } from '@/engine/base/collections';
import { isColumn } from '@/engine/catalog/place';
import type { Catalog, Vertex } from '@/engine/catalog/types';
import { isSpecial } from '@/engine/policy/categories';
import type { Policy } from '@/engine/policy/policy';
import { createClassifier } from '@/engine/privacy/classify';
import type { Start } from './trace';

/** The notes that are written beside a diagnosis are likely to be about it. One that the policy classes is settled. */
export function freeTextBeside(starts: readonly Start[], catalog: Catalog, policy: Policy): Start[] {
  const classifier = createClassifier(catalog, policy);
  const isOriginal = (at: Vertex): boolean => isColumn(at) && catalog.edgesInto(at).length === 0;
  const tables = starts.flatMap(({ holding: { at, category } }) =>
    isSpecial(category) && isColumn(at) && isOriginal(at) ? at.asset : [],
  );
  return unique(tables).flatMap((table) =>
    table.columns.flatMap((at): Start | [] => {
      const found = classifier.classOf(at);
      if (!found?.category.startsWith('user.content') || found.basis === 'policy' || !isOriginal(at))
        return [];
      return {
        holding: { at, category: found.category, form: found.form, label: null, evidence: () => '' },
        uncertainty: { kind: 'free-text', at: table },
      };
    }),
  );
}
