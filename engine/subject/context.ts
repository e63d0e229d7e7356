import { groupBy, memoize } from '@/engine/base/collections';
import { lookupOf } from '@/engine/catalog/column-lookup';
import { readingsOf } from '@/engine/catalog/column-references';
import { assetsCalled } from '@/engine/catalog/graph/resolve-asset';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import type { Policy } from '@/engine/policy/policy';
import { type Classifier, createClassifier } from '@/engine/privacy/classify';
import { oncePerCatalog, readersOf } from '@/engine/privacy/readers';
import { type RegisterEntry, registerOf } from '@/engine/privacy/register';
import { Derivations } from './derivations';
import { findLinks, type Links } from './links';
import { findMirrors } from './mirrors';
import { Naming } from './naming';

/** What every plan for one catalog needs. */
export interface SubjectContext {
  catalog: Catalog;
  policy: Policy;
  classifier: Classifier;
  naming: Naming;
  derivations: Derivations;
  links: Links;
  mirrorsOf(table: Asset): readonly Asset[];
  /** The columns whose values start in their own table, by what their names say that they number. */
  rootsByTarget: ReadonlyMap<string | null, readonly Column[]>;
  /** The columns that the policy says decide whose row it is. */
  declared: ReadonlySet<Column>;
  /** The policy's entries that name no column, or several. */
  unresolved: string[];
  personal: ReadonlyMap<Asset, readonly RegisterEntry[]>;
}

export const subjectContextOf = oncePerCatalog((catalog, policy): SubjectContext => {
  const classifier = createClassifier(catalog, policy);
  const derivations = new Derivations(catalog, classifier);
  const naming = new Naming(readersOf(catalog, policy).names);
  const unresolved: string[] = [];
  const pairs = policy.privacy.keys.flatMap(({ column, references }): [Column, Column][] => {
    const [child, parent] = [column, references].map((entry) => {
      const [only, other] = columnsCalled(catalog, entry);
      if (only && !other) return only;
      unresolved.push(entry);
      return undefined;
    });
    return child && parent ? [[child, parent]] : [];
  });
  return {
    ...{ catalog, policy, classifier, derivations, naming, unresolved },
    rootsByTarget: groupBy(
      catalog.columns.filter((column) => derivations.isRoot(column)),
      (column) => naming.targetOf(column),
    ),
    links: findLinks(catalog, derivations, pairs),
    mirrorsOf: memoize((table: Asset) => findMirrors(catalog, table)),
    declared: new Set(pairs.map(([child]) => child)),
    personal: groupBy(registerOf(catalog, policy), ({ column }) => column.asset),
  };
});

function columnsCalled(catalog: Catalog, entry: string): Column[] {
  return readingsOf(entry).flatMap(({ table, path }) =>
    (table === null ? [] : assetsCalled(catalog, table)).flatMap((asset) =>
      asset.presence === 'removed' ? [] : (lookupOf(asset).find(path) ?? []),
    ),
  );
}
