import { eitherOf } from '@/engine/base/prose';
import { assetOf } from '@/engine/catalog/place';
import { platformKey } from '@/engine/catalog/platforms';
import type { Asset } from '@/engine/catalog/types';
import { describePlaces, keysOf, type PlaceSelector } from '@/engine/policy/places';
import { categoriesOf, describeData, type Rule } from '@/engine/policy/rules';
import { placesOf } from '@/engine/privacy/places';
import { holdingsOf } from './holdings';
import type { RuleContext } from './judge-rule';

export interface Mismatches {
  /** What these were meant to match has not been looked at. */
  unmatched: string[];
  /** One allowed place of several matches nothing, which can only make the rule stricter. */
  warnings: string[];
}

const HINT = 'Check the spelling, or take it out of the rule.';
const HINT_TO_STATE = 'Check the spelling, or state it for your assets.';
const HINT_TO_INGEST = 'If you use it, add it to the catalog. If not, take it out of the rule.';

/** The parts of a rule that match nothing in the catalog, and so are probably typos. */
export function findMismatches(rule: Rule, { catalog, policy }: RuleContext): Mismatches {
  const [places, holdings] = [placesOf(catalog, policy), holdingsOf(catalog, policy)];
  const found: Mismatches = { unmatched: [], warnings: [] };
  const isThere = (asset: Asset): boolean => asset.presence !== 'removed' && asset.kind !== 'job';
  const exists = (place: PlaceSelector): boolean => {
    const matches = places.matcher([place]);
    const isDark = ({ name, connected }: { name: string; connected: boolean }): boolean =>
      !connected && place.platform !== undefined && platformKey(place.platform) === platformKey(name);
    return policy.platforms.some(isDark) || catalog.assets.some((asset) => isThere(asset) && matches(asset));
  };

  const idle = rule.data.filter((entry) => holdings.of(entry).length === 0);
  const unknown = idle.filter((entry) => categoriesOf(entry).length === 0);
  const misspelt = `No category, tag or term in use is called ${eitherOf(unknown)}. ${HINT}`;
  if (unknown.length > 0) found.unmatched.push(misspelt);
  else if (idle.length === rule.data.length)
    found.unmatched.push(`No column is known to hold ${eitherOf(idle.map(describeData))}.`);

  for (const list of [rule.from, rule.never, rule.only]) {
    const missing = list?.filter((place) => !exists(place)) ?? [];
    const isHarmless = list === rule.only && missing.length !== list?.length;
    const reasons = isHarmless ? found.warnings : found.unmatched;
    const isUnstated = missing.some(({ region, purpose }) => region ?? purpose);
    const isPlatform = missing.every((place) => keysOf(place).join() === 'platform');
    const hint = isUnstated ? HINT_TO_STATE : isPlatform ? HINT_TO_INGEST : HINT;
    const reason = `Nothing in the catalog matches ${describePlaces(missing)}. ${hint}`;
    if (missing.length > 0 && !reasons.includes(reason)) reasons.push(reason);
  }

  if (rule.from && found.unmatched.length === 0) {
    const isOrigin = places.matcher(rule.from);
    const isHeld = (entry: string): boolean => holdings.of(entry).some(({ at }) => isOrigin(assetOf(at)));
    if (!rule.data.some(isHeld))
      found.unmatched.push(`Nothing in ${describePlaces(rule.from)} is known to hold this data.`);
  }
  return found;
}
