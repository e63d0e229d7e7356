import { groupBy, memoize } from '@/engine/base/collections';
import { indexOfPhrase, singular, wordSet, wordsOf } from '@/engine/base/words';
import { entityTypeOf } from '@/engine/catalog/aspects/urn';
import { traceUpstream } from '@/engine/catalog/graph/trace';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { MlPolicy } from '@/engine/policy/ml-policy';
import type { Doubted } from './doubts';
import { assetsNamed } from './find-names';
import { customProperty, featureTableOf } from './models';
import { SERVING_WORDS } from './source-tables';

export type ServingSide = 'offline' | 'online';

export interface Pair {
  offline: Asset;
  online: Asset;
  isDeclared: boolean;
}

export interface Pairing {
  pairs: Pair[];
  doubts: Doubted[];
  /** The policy's pairs in which a name matches no single feature. */
  broken: MlPolicy['pairs'];
}

const FILLERS = wordSet('feature fg fs fv group store table view');

export function featuresOf({ assets }: Catalog): Asset[] {
  return assets.filter(
    ({ kind, presence, urn }) =>
      kind === 'feature' && presence === 'live' && entityTypeOf(urn) === 'mlFeature',
  );
}

/** The property comes first, then a tag, then the feature table's name. One that names both sides names none. */
export function createSideReader(policy: MlPolicy): (feature: Asset) => ServingSide | null {
  const phrases = { offline: policy.offlineWords.map(wordsOf), online: policy.onlineWords.map(wordsOf) };
  const sidesIn = memoize((text: string): ServingSide[] =>
    (['offline', 'online'] as const).filter((side) =>
      phrases[side].some((phrase) => indexOfPhrase(wordsOf(text), phrase) !== -1),
    ),
  );
  return (feature) => {
    const stated = customProperty(feature, policy.sideProperty);
    const clues = [
      typeof stated === 'string' ? stated : '',
      feature.labels.map(({ name }) => name).join(' '),
      featureTableOf(feature),
    ];
    const [side = null, other] = clues.map(sidesIn).find(({ length }) => length > 0) ?? [];
    return other ? null : side;
  };
}

/** Two features are a pair if their names, and those of their tables, differ only in the words for a side. */
export function pairFeatures(catalog: Catalog, policy: MlPolicy): Pairing {
  const sideOf = memoize(createSideReader(policy));
  const sideWords = new Set([...policy.offlineWords, ...policy.onlineWords].flatMap(wordsOf));
  const subjectOf = memoize((table: string): string =>
    wordsOf(table)
      .filter((word) => !sideWords.has(word) && !SERVING_WORDS.has(word))
      .map(singular)
      .filter((word) => !FILLERS.has(word))
      .join(' '),
  );
  const withoutSide = memoize((name: string): string =>
    wordsOf(name)
      .filter((word) => !sideWords.has(word))
      .join(' '),
  );
  const nameOf = ({ qualifiedName }: Asset): string => withoutSide(qualifiedName);

  const pairing: Pairing = { pairs: [], doubts: [], broken: [] };
  for (const declared of policy.pairs) {
    const [offline, online] = [declared.offline, declared.online].map((reference) => {
      const [feature, rival] = assetsNamed(catalog, 'feature', reference);
      return rival ? undefined : feature;
    });
    if (offline && online && offline !== online) pairing.pairs.push({ offline, online, isDeclared: true });
    else pairing.broken.push(declared);
  }
  const taken = new Set(pairing.pairs.flatMap(({ offline, online }) => [offline, online]));
  const free = featuresOf(catalog).filter((feature) => !taken.has(feature));

  const pairAmong = (namesakes: readonly Asset[], isRelated: (a: Asset, b: Asset) => boolean): void => {
    const [offline, rival] = namesakes.filter((feature) => sideOf(feature) === 'offline');
    if (!offline || rival) return;
    for (const online of namesakes.filter(
      (feature) => sideOf(feature) === 'online' && isRelated(offline, feature),
    )) {
      pairing.pairs.push({ offline, online, isDeclared: false });
      taken.add(offline).add(online);
    }
  };
  const sided = free.filter(sideOf);
  for (const namesakes of groupBy(
    sided,
    (feature) => `${subjectOf(featureTableOf(feature))}\n${nameOf(feature)}`,
  ).values())
    pairAmong(namesakes, () => true);
  // A table that is not named for a side need not be named like its twin, so then lineage has to relate them.
  const unnamed = sided.filter(
    (feature) => !taken.has(feature) && !wordsOf(featureTableOf(feature)).some((word) => sideWords.has(word)),
  );
  for (const namesakes of groupBy(unnamed, nameOf).values())
    pairAmong(namesakes, (a, b) => shareModelAndSource(catalog, a, b));

  for (const asset of free.filter((feature) => !taken.has(feature)))
    pairing.doubts.push({ asset, doubt: sideOf(asset) ? 'no-pair' : 'no-side' });
  return pairing;
}

function shareModelAndSource(catalog: Catalog, a: Asset, b: Asset): boolean {
  const users = new Set(catalog.readersOf(a));
  if (!catalog.readersOf(b).some((reader) => users.has(reader))) return false;
  const above = traceUpstream(catalog, [a]);
  return [...traceUpstream(catalog, [b]).keys()].some((source) => above.has(source));
}
