import { groupBy, memoize } from '@/engine/base/collections';
import { singular, wordsOf } from '@/engine/base/words';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import type { NameReader } from './names/name-reader';

/** Whether the column numbers things that one person does or has: `order_id`, or `id` in `orders`. */
export function isRecordKey(names: NameReader<Asset>, { name, asset }: Column): boolean {
  const { parser } = names.ownContextOf(asset);
  const target = parser.targetOf(name);
  const isRecord = (word: string | null): boolean => parser.lexicon.is('records', word ?? undefined);
  return target === '' ? parser.lexicon.wordsOf(asset.name).some(isRecord) : isRecord(target);
}

/** Whether a table with no person in it has a key that leads to one: by its name, a declared foreign key or a join. */
export function createKeyFollower(
  catalog: Catalog,
  namesOf: () => NameReader<Asset>,
): (asset: Asset) => boolean {
  const isOfPeople = (asset: Asset): boolean => {
    const { hasPerson, subject } = namesOf().ownContextOf(asset);
    return hasPerson && subject !== 'things';
  };
  const heads = memoize(
    () =>
      new Set(
        catalog.assets
          .filter((asset) => asset.columns.length > 0 && isOfPeople(asset))
          .map((asset) => namesOf().ownContextOf(asset).head),
      ),
  );
  const links = memoize(() => {
    const joins = [...catalog.sqlFacts.values()].flat().flatMap(({ joins }) => joins);
    const pairs = [...catalog.foreignKeys, ...joins, ...joins.map(([a, b]) => [b, a] as const)];
    return groupBy(pairs, ([from]) => from.asset);
  });
  return (asset) => {
    const { parser, head } = namesOf().ownContextOf(asset);
    const isOwnKey = ({ name, asset: owner }: Column): boolean =>
      ['', namesOf().ownContextOf(owner).head].includes(parser.targetOf(name) ?? '-');
    const leads = ({ name }: Column): boolean => {
      const target = parser.targetOf(name);
      if (!target || parser.isOrganisation(target) || parser.lexicon.is('things', target)) return false;
      // A server has an invoice number too.
      if (parser.lexicon.terms.has(target) || !/id|key/i.test(name)) return false;
      return parser.lexicon.is('records', target) || (target !== head && heads(null).has(target));
    };
    // A join on a postcode or a code looks something up. One on the other table's own key fetches its person.
    return (
      asset.columns.some(leads) ||
      (links(null).get(asset) ?? []).some(([, to]) => isOfPeople(to.asset) && isOwnKey(to))
    );
  };
}

/** Of a table's keys for people, that of its subject: the one that it is named after, and a customer's before an employee's. */
export function subjectKeyAmong(keys: readonly Column[]): Column | undefined {
  const isOwn = ({ name, asset }: Column): boolean => {
    const subjects = wordsOf(asset.name).map(singular);
    return wordsOf(name)
      .slice(0, -1)
      .every((word) => subjects.includes(word));
  };
  return keys.find(isOwn) ?? keys.find(({ name }) => !/staff|emp/i.test(name)) ?? keys[0];
}
