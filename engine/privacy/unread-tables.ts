import { count } from '@/engine/base/prose';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import { carryNothing } from '@/engine/findings/carry';
import type { Policy } from '@/engine/policy/policy';
import { createClassifier } from './classify';
import { openingPhraseOf } from './description-reader';
import { readersOf } from './readers';

export interface Unread {
  reason: string;
  assets: Asset[];
}

/** The tables in which most names mean nothing in any language that is known, so that silence proves nothing. */
export function unreadTables(
  catalog: Catalog,
  policy: Policy,
  among: readonly Asset[],
  carry = carryNothing,
): Unread {
  const { isReadable, names } = readersOf(catalog, policy);
  const classifier = createClassifier(catalog, policy);
  const isUnderstood = (column: Column): boolean =>
    // What it is made from was read, or is reported, in its own table.
    catalog.edgesInto(column).length > 0 ||
    isReadable(column) ||
    classifier.classOf(column) !== null ||
    classifier.isDeclined(column) ||
    column.labels.length > 0 ||
    (column.description !== null &&
      names.isReadable(column.asset, openingPhraseOf(column.description) ?? column.description));
  const isUnread = carry('unread', 'upstream', (asset) => {
    const unread = asset.columns.filter((column) => !isUnderstood(column)).length;
    // Keys and timestamps are in English in any table, and one with a strange name has less benefit of the doubt.
    const telling = (): number => asset.columns.filter(({ name }) => !/^id$|_(id|at)$/i.test(name)).length;
    return unread > 0 && unread * (names.isReadable(asset, asset.name) ? 2 : 3) > telling();
  });
  const assets = among.filter((asset) => asset.columns.length > 0 && isUnread(asset));
  const reason = `In ${count(assets.length, 'dataset')}, many column names are not words of a language that Lineament reads, so personal data may have been missed. Describe or label those columns, or add their words to the policy.`;
  return { reason, assets };
}
