import { memoize, memoizeSome, NONE, unique } from '@/engine/base/collections';
import { squash } from '@/engine/base/words';
import { factsOf, idOf } from '@/engine/catalog/aspects/urn';
import { answerableOwners, homesOf, pathOf } from '@/engine/catalog/asset-summary';
import { entriesOf } from '@/engine/catalog/column-references';
import { platformName } from '@/engine/catalog/platforms';
import type { Asset, Label } from '@/engine/catalog/types';
import { keysOf, type PlaceKey, type PlaceSelector } from '@/engine/policy/places';
import type { Policy } from '@/engine/policy/policy';
import { compileWildcard, matchesWildcard } from '@/engine/policy/scope';
import { PlaceFacts } from './place-facts';
import { oncePerCatalog } from './readers';
import { liesIn } from './regions';

/** Null is "cannot tell": the answer turns on a region or a purpose that is not known. */
export type Match = boolean | null;

/** The property in which `check` notes what a model will be called once its pull request is merged. */
export const PRODUCTION_NAME = 'dbt_production_name';

const MAX_MATCHERS = 200;

/** One of an asset's regions, with one of its purposes. */
interface Use {
  region?: string;
  purpose?: string;
}

type Test = (asset: Asset, use: Use) => Match;
type ListedKey = Exclude<PlaceKey, 'name' | 'region' | 'purpose'>;

/** What an asset is under each key, as a menu shows it. What holds the asset counts too. */
export const VALUES_OF: Record<ListedKey, (asset: Asset) => readonly string[]> = {
  platform: homesOf,
  domain: (asset) => [
    ...holdersOf(asset).flatMap(({ domains, broaderDomains }) => [...domains, ...broaderDomains]),
    ...entriesOf(asset.customProperties.domain),
  ],
  tag: (asset) => holdersOf(asset).flatMap(({ labels }) => labels.map(({ name }) => name)),
  owner: (asset) => answerableOwners(asset).map(({ name }) => name),
  // DataHub's default, for the kinds of asset that have none.
  environment: ({ environment }) => [environment ?? 'PROD'],
  kind: ({ kind }) => [kind],
};

/** Other spellings that a person may give. */
const SYNONYMS_OF: Partial<typeof VALUES_OF> = {
  platform: (asset) => homesOf(asset).map(platformName),
  tag: (asset) => holdersOf(asset).flatMap(({ labels }) => labels.flatMap(namesOfLabel)),
  owner: (asset) => answerableOwners(asset).flatMap(({ urn }) => [urn, idOf(urn)]),
};

function holdersOf(asset: Asset): Pick<Asset, 'labels' | 'domains' | 'broaderDomains'>[] {
  return [asset, ...(asset.container?.chain ?? NONE)];
}

/** DataHub puts `dbt:` before a tag of dbt's. A term also answers to the terms and groups above it. */
export function namesOfLabel({ urn, name, broader }: Label): string[] {
  return [urn, name, name.replace(/^dbt:/, ''), ...broader];
}

/** Says which assets the places in a policy stand for, and what is known of each asset as a place. */
export class Places extends PlaceFacts {
  /** Whether an asset is in any of these places, for any of its regions and purposes. */
  matcher(selectors: readonly PlaceSelector[]): (asset: Asset) => Match {
    return this.matchers(JSON.stringify(selectors));
  }

  /** Whether it stays in them, in all its regions and for all its purposes. */
  strictMatcher(selectors: readonly PlaceSelector[]): (asset: Asset) => Match {
    return this.strictMatchers(JSON.stringify(selectors));
  }

  // Rules name the same places again and again, and a matcher remembers its answers.
  private readonly matchers = memoizeSome((json) => this.compile(JSON.parse(json), some), MAX_MATCHERS);
  private readonly strictMatchers = memoizeSome(
    (json) => this.compile(JSON.parse(json), every),
    MAX_MATCHERS,
  );

  private compile(selectors: readonly PlaceSelector[], overUses: typeof some): (asset: Asset) => Match {
    const entries = selectors.map((selector) =>
      keysOf(selector).map((key) => this.testOf(key, selector[key] ?? '')),
    );
    const asks = (key: PlaceKey): boolean => selectors.some((selector) => selector[key] !== undefined);
    const [asksRegion, asksPurpose] = [asks('region'), asks('purpose')];
    const matches: Test = (asset, use) => some(entries, (tests) => every(tests, (test) => test(asset, use)));
    if (!asksRegion && !asksPurpose) return memoize((asset: Asset) => matches(asset, {}));
    return memoize((asset: Asset): Match => {
      const regions = (asksRegion && this.regionsOf(asset)?.value) || UNSTATED;
      const purposes = (asksPurpose && this.purposesOf(asset)?.value) || UNSTATED;
      return overUses(regions, (region) =>
        overUses(purposes, (purpose) => matches(asset, { region, purpose })),
      );
    });
  }

  private testOf(key: PlaceKey, value: string): Test {
    if (key === 'name') {
      if (value.startsWith('urn:li:')) return ({ urn, aliases }) => urn === value || aliases.includes(value);
      const dotted = withDots(value);
      const matches = compileWildcard(dotted.startsWith('*') ? dotted : `*.${dotted}`);
      return (asset) => this.namesOf(asset).some(matches);
    }
    const isWanted = createTextTest(value);
    if (key === 'purpose') return (_, { purpose }) => (purpose === undefined ? null : isWanted(purpose));
    if (key !== 'region') return (asset) => this.spellingsOf(key)(asset).some(isWanted);
    const isInside = memoize((region: string): Match => isWanted(region) || liesIn(region, value));
    return (_, { region }) => (region === undefined ? null : isInside(region));
  }

  /** Each starts with a dot, so that a pattern can match the whole of a name or its end alike. */
  private readonly namesOf = memoize((asset: Asset): string[] => {
    const { [PRODUCTION_NAME]: coming, dbt_database, dbt_schema, dbt_identifier } = asset.customProperties;
    const { container, aliases, qualifiedName, name: title } = asset;
    if (!coming && !container && aliases.length === 0 && qualifiedName.endsWith(title))
      return [`.${withDots(qualifiedName)}`];
    // A model that a pull request moves still has its old name as an alias.
    const names =
      typeof coming === 'string'
        ? [coming, [dbt_database, dbt_schema, dbt_identifier].join('.')]
        : [
            asset.qualifiedName,
            ...asset.aliases.map((urn) => factsOf(urn).name),
            [...pathOf(asset), asset.name].join('.'),
          ];
    return unique(names.map((name) => `.${withDots(name)}`));
  });

  private readonly spellingsOf = memoize((key: ListedKey) =>
    memoize((asset: Asset) => [...VALUES_OF[key](asset), ...(SYNONYMS_OF[key]?.(asset) ?? NONE)]),
  );
}

const UNSTATED: readonly (string | undefined)[] = [undefined];

function withDots(name: string): string {
  return name.toLowerCase().replaceAll('/', '.');
}

/** Ignores case and punctuation, unless there is a `*` to match. */
export function createTextTest(wanted: string): (text: string) => boolean {
  const [pattern, squashed] = [wanted.toLowerCase(), squash(wanted)];
  return memoize((text: string) =>
    wanted.includes('*') || squashed === ''
      ? matchesWildcard(text.toLowerCase(), pattern)
      : squash(text) === squashed,
  );
}

function some<Item>(items: readonly Item[], test: (item: Item) => Match): Match {
  return settledBy(true, items, test);
}

function every<Item>(items: readonly Item[], test: (item: Item) => Match): Match {
  return settledBy(false, items, test);
}

function settledBy<Item>(decisive: boolean, items: readonly Item[], test: (item: Item) => Match): Match {
  let answer: Match = !decisive;
  for (const item of items) {
    const match = test(item);
    if (match === decisive) return decisive;
    if (match === null) answer = null;
  }
  return answer;
}

export const placesOf = oncePerCatalog((_, { places: settings }: Policy): Places => {
  const places: Places = new Places(settings, (asset) =>
    declared.filter(({ matches }) => matches(asset)).map(({ place }) => place),
  );
  const declared = settings.declared.map((place) => ({ place, matches: places.matcher(place.where) }));
  return places;
});
