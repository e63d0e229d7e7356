import { groupBy, unique } from '@/engine/base/collections';
import { count } from '@/engine/base/prose';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { Activity } from '@/engine/policy/activities';
import type { Policy } from '@/engine/policy/policy';
import { outOfScope } from '@/engine/policy/scope';
import { createClassifier } from '@/engine/privacy/classify';
import { placesOf } from '@/engine/privacy/places';
import { oncePerCatalog } from '@/engine/privacy/readers';
import { type RegisterEntry, registerOf } from '@/engine/privacy/register';
import { grainOf } from '@/engine/rules/grain';
import { keylessCopiesOf } from './extracts';

/** Which of the tables that hold personal data belong to which activity. */
export interface Membership {
  /** The personal columns of each table in the policy's scope. */
  personal: ReadonlyMap<Asset, readonly RegisterEntry[]>;
  activities: { activity: Activity; tables: Asset[] }[];
  unrecorded: Asset[];
  /** In no activity for certain, but in one if its region or purpose, which is not stated, is the right one. */
  undecided: Asset[];
  /** In no activity, and with nobody's key. They copy personal data row by row, and may or may not be anonymous. */
  keyless: Asset[];
}

export const membershipOf = oncePerCatalog((catalog: Catalog, policy: Policy): Membership => {
  const excluded = outOfScope(catalog, policy.scope);
  const matchers = policy.activities.map((activity) => ({
    activity,
    matches: placesOf(catalog, policy).matcher(activity.places),
  }));
  const register = registerOf(catalog, policy);
  // An extract may be anonymous after all, so it counts only where an activity says that it is processed.
  const copies =
    matchers.length > 0 ? keylessCopiesOf(catalog, createClassifier(catalog, policy), register) : [];
  const extracts = copies.filter(({ column }) => matchers.some(({ matches }) => matches(column.asset)));
  const entries = [...register, ...extracts].filter(
    ({ column: { asset } }) => asset.kind === 'dataset' && !excluded.has(asset),
  );
  const personal = groupBy(entries, ({ column }) => column.asset);
  const all = [...personal.keys()];
  const outside = all.filter((asset) => !matchers.some(({ matches }) => matches(asset)));
  const isUndecided = (asset: Asset): boolean => matchers.some(({ matches }) => matches(asset) === null);
  return {
    personal,
    activities: matchers.map(({ activity, matches }) => ({ activity, tables: all.filter(matches) })),
    unrecorded: outside.filter((asset) => !isUndecided(asset)),
    undecided: outside.filter(isUndecided),
    keyless: unique(copies.filter(isTelling).map(({ column }) => column.asset)).filter(
      (asset) =>
        asset.kind === 'dataset' &&
        !excluded.has(asset) &&
        !personal.has(asset) &&
        !grainOf(catalog, policy).groupingOf(asset),
    ),
  };
});

/** A list of towns tells of nobody, but a diagnosis, a salary or a note may. */
function isTelling({ role }: RegisterEntry): boolean {
  return role === 'sensitive' || role === 'content';
}

export function describeKeyless(tables: readonly Asset[]): string {
  return `Sensitive data or free text is copied row by row, with no key, into ${count(tables.length, 'table')} in no activity. Unless that is anonymous, it belongs to one.`;
}

export function describeUndecided(tables: readonly Asset[]): string {
  return `Some activities are placed by region or purpose, and that is not stated for ${count(tables.length, 'table')} with personal data.`;
}
