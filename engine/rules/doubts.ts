import { groupBy, unique } from '@/engine/base/collections';
import { count, eitherOf, listOf } from '@/engine/base/prose';
import { homesOf, mentionAll } from '@/engine/catalog/asset-summary';
import { assetOf } from '@/engine/catalog/place';
import { platformKey, platformName } from '@/engine/catalog/platforms';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { acceptanceOf } from '@/engine/change/coverage';
import { mayRead } from '@/engine/change/inventory';
import { keysOf, type PlaceSelector } from '@/engine/policy/places';
import type { Rule } from '@/engine/policy/rules';
import type { Match } from '@/engine/privacy/places';
import { grainOf } from './grain';
import type { RuleContext } from './judge-rule';
import type { Step, Uncertainty } from './step';

/** Something that keeps a rule from being known to hold. */
export interface Doubt {
  reason: string;
  /** Where a person can settle it. */
  assets: Asset[];
  /** Where the rule may be broken. */
  reached: Asset[];
}

/** An asset that the data may be in, in a form that the rule does not excuse. */
export interface Reached {
  asset: Asset;
  steps: readonly Step[];
}

export const namesOf = (assets: readonly Asset[]): string => listOf(mentionAll(assets), 2);

const REASONS: Record<Uncertainty['kind'], (causes: string, rule: Rule) => string> = {
  untraced: (causes) => `Lineage does not say which columns go into ${causes}`,
  unexplained: (causes) => `Lineage does not say how the columns of ${causes} are computed`,
  unparsed: (causes) => `The SQL of ${causes} cannot be read, and may pick rows`,
  rejoined: (causes) => `Totals are joined to people in ${causes}, by a column that may single one out`,
  'missing-sql': (causes) => `No SQL is known for ${causes}, and column lineage does not show a filter`,
  grouped: (causes) => `The groups of ${causes} may be one person each`,
  origin: (causes, { from = [] }) => `The ${unknownKeysOf(from)} of ${causes} is not known`,
  'free-text': (causes) => `The free text of ${causes} stands beside a special category and may spell it out`,
  unread: (causes) => `The columns of ${causes} are unknown, or have names that say nothing`,
};

const STATE_IT =
  "State it in properties or dbt meta, or for many assets at once in the policy's places.declared.";

const REMEDIES: Partial<Record<Uncertainty['kind'], (causes: Asset[], context: RuleContext) => string>> = {
  'missing-sql'(causes) {
    const platforms = unique(
      causes.map((one) => homesOf(one).find((name) => name !== 'dbt') ?? one.platform),
    );
    return `Ingest the SQL. To rely on column lineage alone, add { platform: ${platforms[0]}, only: missing-sql, reason, until } to acceptedBlindSpots in the policy${platforms.length > 1 ? `, and the same for ${listOf(platforms.slice(1))}` : ''}.`;
  },
  'free-text': () => "Leave the text out, or say in the policy's pii.classes what it holds.",
  origin: () => STATE_IT,
  grouped(causes, { catalog, policy }) {
    const groupings = causes.flatMap((table) => grainOf(catalog, policy).groupingOf(table) ?? []);
    const names = unique(
      groupings.flatMap(({ unclearKeys }) => unclearKeys).map(({ asset, name }) => `${asset.name}.${name}`),
    );
    const narrow = unique(groupings.flatMap(({ narrowKeys }) => narrowKeys).map(({ name }) => name));
    const remedies = [
      names.length > 0 &&
        `Say in the policy's pii.classes what ${listOf(names)} ${names.length > 1 ? 'are' : 'is'}: user.unique_id for a person's key, or none if many people share each value.`,
      narrow.length > 0 &&
        `Few people share ${listOf(narrow)} together. Group by a wider area, or leave out small groups with HAVING count(*) >= ${policy.measure.k}.`,
    ];
    return remedies.filter(Boolean).join(' ');
  },
};

/** `open` are the assets that the rule forbids, or may. */
export function doubtsOnTheWay(
  rule: Rule,
  open: readonly Reached[],
  isForbidden: (asset: Asset) => Match,
  context: RuleContext,
): Doubt[] {
  const isCertain = ({ steps }: Reached): boolean => steps.some(({ uncertainty }) => !uncertainty);
  const certain = open.filter(isCertain).map(({ asset }) => asset);
  const unplaced = certain.filter((asset) => isForbidden(asset) === null);
  const absent = certain.filter((asset) => isForbidden(asset) && asset.presence === 'absent');
  const keys = unknownKeysOf([...(rule.never ?? []), ...(rule.only ?? [])]);

  // Data that may start in a table of no known region has not left it.
  const arrivals = open
    .filter((one) => !isCertain(one))
    .flatMap(({ steps }) => steps.filter((step) => step.previous || step.uncertainty?.kind !== 'origin'));
  const blind = [...groupBy(arrivals, ({ uncertainty }) => uncertainty?.kind)].flatMap(([kind, steps]) => {
    const assets = unique(steps.flatMap(({ uncertainty }) => uncertainty?.at ?? []));
    const ends = unique(steps.map(({ at }) => assetOf(at)));
    const where = ends.every((end) => assets.includes(end)) ? 'there' : `in ${namesOf(ends)}`;
    if (!kind) return [];
    const sentences = [
      `${REASONS[kind](namesOf(assets), rule)}, so the data may be ${where}.`,
      REMEDIES[kind]?.(assets, context),
    ];
    return { reason: sentences.filter(Boolean).join(' '), assets, reached: ends };
  });
  const stated = (assets: Asset[], rest: string): Doubt[] =>
    assets.length > 0
      ? [{ reason: `The data is in ${namesOf(assets)}, ${rest}`, assets, reached: assets }]
      : [];
  return [
    ...stated(unplaced, `whose ${keys} is not known. ${STATE_IT}`),
    ...stated(absent, 'which lineage names and the catalog does not hold.'),
    ...blind,
  ];
}

/** What the catalog as a whole cannot see: platforms that are not connected, and records that were lost. */
export function doubtsOfCatalog(
  rule: Rule,
  findReached: () => readonly Reached[],
  { catalog, policy, today }: RuleContext,
): Doubt[] {
  const dark = policy.platforms.filter(
    ({ name, connected, hostsConsumers }) =>
      !connected && hostsConsumers !== false && mayForbid(rule, name) && !acceptanceOf(policy, name, today),
  );
  const unseen = dark.flatMap((platform) => {
    const assets = findReached()
      .map(({ asset }) => asset)
      .filter((asset) => asset.kind === 'dataset' && mayRead(platform, asset));
    const reason = `${platformName(platform.name)} is not connected, and may read the data from ${namesOf(assets)}.`;
    return assets.length > 0 ? { reason, assets, reached: [] } : [];
  });
  return [...unseen, ...damageIn(catalog)];
}

function mayForbid({ never = [], only }: Rule, platform: string): boolean {
  const isOn = ({ platform: wanted }: PlaceSelector): boolean =>
    wanted === undefined || platformKey(wanted) === platformKey(platform);
  const isWhole = (place: PlaceSelector): boolean => keysOf(place).join() === 'platform' && isOn(place);
  return never.some(isOn) || (only !== undefined && !only.some(isWhole));
}

function damageIn({ damage, lostRecords }: Catalog): Doubt[] {
  const lost = damage.length + lostRecords;
  const reason = `${count(lost, 'malformed record')} in the source may hide where the data goes.`;
  return lost > 0 ? [{ reason, assets: damage.flatMap(({ asset }) => asset ?? []), reached: [] }] : [];
}

function unknownKeysOf(selectors: readonly PlaceSelector[]): string {
  return eitherOf((['region', 'purpose'] as const).filter((key) => selectors.some((place) => place[key])));
}
