import { compareText, groupBy, memoize, unique } from '@/engine/base/collections';
import { listOf } from '@/engine/base/prose';
import { singular, wordsOf } from '@/engine/base/words';
import { answerableOwners, mention } from '@/engine/catalog/asset-summary';
import { walk } from '@/engine/catalog/graph/walk';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { OwnerSuggestion } from '@/engine/findings/fix';
import type { Person, Roster } from '@/engine/findings/roster';
import type { Policy } from '@/engine/policy/policy';

const MAX_ALTERNATIVES = 4;

/** Why somebody may be the owner of an asset. */
interface Clue {
  asset: Asset;
  urn: string;
  name: string;
  /** The contact property that names them, or the upstream that they own. */
  source: string | Asset;
}

export interface OwnerEvidence {
  /** Each asset under the owner that its own best evidence points to. One with none is left out. */
  suggestions: OwnerSuggestion<Asset>[];
  /** Those with the most evidence over all the assets. */
  alternatives: OwnerSuggestion<Asset>[];
}

/** Suggests only those whom a contact property names, or else who own the nearest owned upstream. */
export function createOwnerSuggester(
  catalog: Catalog,
  roster: Roster,
  policy: Policy['ownership'],
): (assets: readonly Asset[]) => OwnerEvidence {
  const contactsOf = createContactReader(roster, policy);
  const nearest = nearestOwnedUpstreams(catalog);
  const cluesOf = (asset: Asset): Clue[] => {
    const source = nearest.get(asset);
    const upstream = source
      ? answerableOwners(source).map(({ urn, name }) => ({ asset, urn, name, source }))
      : [];
    return [...contactsOf(asset), ...upstream];
  };
  return (assets) => {
    const clues = assets.map(cluesOf);
    return {
      suggestions: byPerson(clues.flatMap((own) => own.slice(0, 1))),
      alternatives: byPerson(clues.flat()).slice(0, MAX_ALTERNATIVES),
    };
  };
}

function createContactReader({ people }: Roster, policy: Policy['ownership']): (asset: Asset) => Clue[] {
  const byHandle = groupBy(
    people.flatMap((person) => person.handles.map((handle) => ({ handle, person }))),
    ({ handle }) => handle,
  );
  const personCalled = (text: unknown): Person[] => {
    const matches = byHandle.get(String(text).trim().replace(/^@/, '').toLowerCase()) ?? [];
    return matches.length === 1 ? matches.map(({ person }) => person) : [];
  };
  const normal = (text: string): string => ` ${wordsOf(text).map(singular).join(' ')} `;
  const contactWords = policy.contactProperties.map(normal);
  const isContact = memoize((name: string) => contactWords.some((word) => normal(name).includes(word)));

  return (asset) =>
    [
      ...asset.properties.filter(({ name }) => isContact(name)),
      ...Object.keys(asset.customProperties)
        .filter(isContact)
        .map((name) => ({
          name,
          values: String(asset.customProperties[name]).split(/[,;]/),
        })),
    ].flatMap(({ name: source, values }) =>
      values.flatMap(personCalled).map(({ urn, name }) => ({ asset, urn, name, source })),
    );
}

/** One walk down from all owned assets, since a walk up from each unowned one would be quadratic on a long chain. */
function nearestOwnedUpstreams(catalog: Catalog): Map<Asset, Asset> {
  const owned = catalog.assets.filter(
    (asset) => asset.presence === 'live' && answerableOwners(asset).length > 0,
  );
  const nearest = new Map<Asset, Asset>();
  for (const [asset, above] of walk(owned, (source) => catalog.readersOf(source)))
    if (above) nearest.set(asset, nearest.get(above) ?? above);
  return nearest;
}

function byPerson(clues: Clue[]): OwnerSuggestion<Asset>[] {
  const contacts = (own: Clue[]): number => own.filter(({ source }) => typeof source === 'string').length;
  return [...groupBy(clues, ({ urn }) => urn)]
    .sort(([x, a], [y, b]) => contacts(b) - contacts(a) || b.length - a.length || compareText(x, y))
    .map(([urn, own]) => ({
      urn,
      name: own[0]?.name ?? urn,
      evidence: evidenceOf(own),
      assets: unique(own.map(({ asset }) => asset)),
    }));
}

function evidenceOf(clues: Clue[]): string[] {
  return [...groupBy(clues, ({ source }) => (typeof source === 'string' ? source : null))].map(
    ([property, own]) => {
      const assets = listOf(
        unique(own.map(({ asset, source }) => mention(typeof source === 'string' ? asset : source))),
        2,
      );
      return property === null ? `Owns the upstream ${assets}.` : `Named as ${property} on ${assets}.`;
    },
  );
}
