import { answerableOwners, mention } from '@/engine/catalog/asset-summary';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { walk } from '@/engine/graph/walk';
import type { Policy } from '@/engine/policy/policy';
import { compareText, groupBy, unique } from '@/engine/util/collections';
import { listOf } from '@/engine/util/prose';
import { singular, wordsOf } from '@/engine/util/words';
import type { OwnerSuggestion } from './fix';
import type { Person, Roster } from './roster';

const MOST_SUGGESTIONS = 4;

interface Clue {
  urn: string;
  name: string;
  /** The contact property that names them, or null for an upstream that they own. */
  property: string | null;
  asset: Asset;
}

/** Suggests only those whom a contact property names, or who own the nearest owned upstream. Contacts come first. */
export function createOwnerSuggester(
  catalog: Catalog,
  { people }: Roster,
  policy: Policy['ownership'],
): (assets: readonly Asset[]) => OwnerSuggestion[] {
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

  const contactsOf = (asset: Asset): Clue[] =>
    [
      ...asset.properties,
      ...Object.entries(asset.customProperties).map(([name, value]) => ({
        name,
        values: String(value).split(/[,;]/),
      })),
    ]
      .filter(({ name }) => contactWords.some((word) => normal(name).includes(word)))
      .flatMap(({ name: property, values }) =>
        values.flatMap(personCalled).map(({ urn, name }) => ({ urn, name, property, asset })),
      );

  return (assets) => {
    const isOwned = (asset: Asset): boolean =>
      asset.presence === 'live' && answerableOwners(asset).length > 0;
    const above = walk(assets, (asset) =>
      isOwned(asset) ? [] : catalog.sourcesOf(asset).map(({ from }) => from),
    );
    const upstream = [...above.keys()]
      .filter(isOwned)
      .flatMap((asset) =>
        answerableOwners(asset).map(({ urn, name }) => ({ urn, name, property: null, asset })),
      );
    const contacts = (clues: Clue[]): number => clues.filter(({ property }) => property !== null).length;
    return [...groupBy<Clue, string>([...assets.flatMap(contactsOf), ...upstream], ({ urn }) => urn)]
      .sort(([x, a], [y, b]) => contacts(b) - contacts(a) || b.length - a.length || compareText(x, y))
      .slice(0, MOST_SUGGESTIONS)
      .map(([urn, clues]) => ({ urn, name: clues[0]?.name ?? urn, evidence: evidenceOf(clues) }));
  };
}

function evidenceOf(clues: Clue[]): string[] {
  return [...groupBy(clues, ({ property }) => property)].map(([property, own]) => {
    const assets = listOf(unique(own.map(({ asset }) => mention(asset))), 2);
    return property === null ? `Owns the upstream ${assets}.` : `Named as ${property} on ${assets}.`;
  });
}
