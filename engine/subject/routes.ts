import type { Asset, Column } from '@/engine/catalog/types';
import type { Category } from '@/engine/policy/categories';
import { homesOf, isPartOfKey, isPrimaryKey, type KeyParts, partsOf, WHOLE_KEY } from './composite-keys';
import type { SubjectContext } from './context';
import { Key, type KeyLevel, type Who } from './key';
import { areOtherPeople } from './naming';
import { judgeOwnership, type Verdict } from './ownership';
import { findSurrogateKeys, type SurrogateKey, wholeInputsOf } from './surrogate-keys';

/** A key by which rows of theirs are found. */
export interface Route {
  key: Key;
  /** The column whose values in their rows are looked for. Null where that is the parameter itself. */
  home: Column | null;
  /** No other person's row can have one of those values, so the statement need not make sure of it. */
  isUnique: boolean;
  parts: KeyParts;
  /** Of the parameter's route. Its statements make sure that the value is one person's. */
  ambiguity?: Ambiguity;
  /** Where `home` is one of its inputs, the key is made again from their rows. */
  surrogate?: SurrogateKey;
  verdicts: ReadonlyMap<Asset, Verdict>;
}

export interface Ambiguity {
  home: Column;
  tellers: readonly Column[];
}

/** Namesakes and neighbours share a name, an address or an IP address, so those find other people too. */
const ONE_PERSON =
  /^user\.(contact\.(email|phone_number)|government_id(?!\.(vehicle|immigration))|account\.username|health_and_medical\.(record_id|insurance))/;

export function pointsToOnePerson(category: Category): boolean {
  return ONE_PERSON.test(category);
}

export function whoIs({ naming, derivations }: SubjectContext, start: Column): Who {
  const named = [start, ...derivations.of(start).roots].flatMap((column) => {
    const own = naming.wordsOf(column).filter((word) => naming.kindOfWord(column.asset, word));
    const words = naming.listsPeople(column.asset) ? [...own, naming.tableOf(column.asset).head] : own;
    return words.map((word) => ({ word, kind: naming.kindOfWord(column.asset, word) ?? 'person' }));
  });
  const stated = naming.tableOf(start.asset).kind ?? 'person';
  const kind = named.find((one) => one.kind !== 'person')?.kind ?? stated;
  const own = named.filter((one) => one.kind === 'person' || !areOtherPeople(one.kind, kind));
  return { kind, words: new Set(own.map(({ word }) => word)) };
}

/** The start's key, then the person's other keys, those of their records, and hashes of these. Each is found in rows of an earlier one. */
export function findRoutes(context: SubjectContext, start: Column, who: Who): Route[] {
  const { derivations, naming, classifier } = context;
  const routes: Route[] = [];
  const followed = new Set<Column>();
  const add = (key: Key, home: Column | null, isUnique: boolean, more: Partial<Route> = {}): void => {
    const personKeys = routes.map((route) => route.key).filter(({ level }) => level !== 'record');
    const verdicts = judgeOwnership(context, key, who, personKeys);
    const parts = more.parts ?? partsOf(context, key);
    const isStart = key.origin === start;
    routes.push({
      key,
      home,
      isUnique: isUnique && (isStart || parts.likely.length === 0),
      parts,
      verdicts,
      ...more,
    });
    for (const root of key.roots.keys()) followed.add(root);
  };
  const levelOf = (column: Column): KeyLevel =>
    pointsToOnePerson(classifier.classOf(column)?.category ?? 'user') ? 'identifier' : 'person';
  const startTables = new Set([start, ...derivations.of(start).roots].map(({ asset }) => asset));
  const describesThem = (table: Asset): boolean =>
    naming.listsPeople(table) || (startTables.has(table) && naming.tableOf(table).subject === null);

  /** The columns of their rows whose values start there, or that the user's own table has. */
  function* candidates(): Iterable<Column> {
    for (const { verdicts } of routes)
      for (const [table, { owner }] of verdicts)
        for (const column of owner && table.kind === 'dataset' ? table.columns : []) {
          const isNew = !derivations.of(column).roots.some((root) => followed.has(root));
          if (isNew && (derivations.isRoot(column) || table === start.asset)) yield column;
        }
  }

  function isTheirs(column: Column): boolean {
    const found = classifier.classOf(column);
    const words = naming.wordsOf(column);
    const isPlain = words.every(
      (word) => who.words.has(word) || naming.isSynonym(column.asset, word, who.kind),
    );
    if (levelOf(column) === 'identifier') return isPlain && found?.form !== 'coarse' && !found?.isOfStaff;
    const isOnlyKey =
      classifier.personKeyOf(column.asset) === column && classifier.identityOf(column) === 'key';
    return naming.isOwnKey(column) || isPrimaryKey(column) || (isPlain && isOnlyKey);
  }

  const first = new Key(context, start, levelOf(start), who);
  const ambiguity = ambiguityOf(context, first);
  add(first, null, true, { ambiguity });
  // A hash of the address as it was typed can be made only from the table that still has it so.
  const { roots, steps } = derivations.of(start);
  const [root] = roots;
  if (ambiguity) add(first, ambiguity.home, true);
  else if (root && roots.length === 1 && steps.some(({ kind }) => kind !== 'cast')) add(first, root, true);

  for (const column of candidates()) {
    if (!describesThem(column.asset) || !isTheirs(column)) continue;
    const level = levelOf(column);
    const isOwn =
      level === 'person' && derivations.isRoot(column) && naming.isOwnKey(column) && !isPartOfKey(column);
    add(new Key(context, column, level, who), column, isOwn || isPrimaryKey(column));
  }
  for (const column of candidates()) {
    if (!derivations.isRoot(column) || !mayNumberItsRows(context, column)) continue;
    const key = new Key(context, column, 'record', who);
    if (isHomeOf(context, key)) add(key, column, isPrimaryKey(column));
  }

  const verdictsOn = (table: Asset): Verdict[] => routes.flatMap(({ verdicts }) => verdicts.get(table) ?? []);
  const isOwned = (table: Asset): boolean => verdictsOn(table).some(({ owner }) => owner);
  const isMention = (column: Column): boolean =>
    verdictsOn(column.asset).some(({ mentions }) => mentions.includes(column));
  for (const surrogate of findSurrogateKeys(context)) {
    const { column, inputs } = surrogate;
    const whole = wholeInputsOf(context.catalog, surrogate);
    const by = routes.find(({ verdicts }) => whole.some((one) => verdicts.get(one.asset)?.owner === one));
    const home = whole.find((one) => by?.verdicts.get(one.asset)?.owner === one);
    const isShared = verdictsOn(column.asset).length > 0 && !isOwned(column.asset);
    if (!by || !home || isShared || inputs.some(isMention)) continue;
    const key = new Key(context, column, by.key.level === 'record' ? 'record' : 'person', who);
    // The table that made the key also has the values that its inputs no longer give.
    if (isOwned(column.asset) && !followed.has(column))
      add(key, column, false, { parts: WHOLE_KEY, surrogate });
    add(key, home, false, { parts: WHOLE_KEY, surrogate });
  }
  return routes;
}

/** Where several people may have the start's value: its column in their table, and the columns there that tell them apart. */
function ambiguityOf(context: SubjectContext, key: Key): Ambiguity | undefined {
  const { classifier, naming } = context;
  if (classifier.classOf(key.origin)?.category === 'user.contact.phone_number') {
    const keyed = [...key.roots.keys()].filter(({ asset }) => classifier.personKeyOf(asset));
    const home = keyed.find(({ asset }) => naming.listsPeople(asset)) ?? keyed[0];
    const person = home && classifier.personKeyOf(home.asset);
    return person ? { home, tellers: [person] } : undefined;
  }
  const { likely } = partsOf(context, key);
  for (const home of homesOf(context, key)) {
    const tellers = likely.filter(({ asset }) => asset === home.asset);
    if (tellers.length > 0) return { home, tellers };
  }
  return undefined;
}

/** In `customer_products`, `product_id` is named like the table's own key, and numbers what everybody buys. */
function mayNumberItsRows({ naming, links, classifier }: SubjectContext, column: Column): boolean {
  if (classifier.identifies(column) || classifier.traitOf(column)) return false;
  const { subject } = naming.tableOf(column.asset);
  const isReferredTo = (links.byRoot.get(column) ?? []).some(({ leadsTo }) => leadsTo === 'child');
  const target = naming.targetOf(column);
  if (isPrimaryKey(column) || target === '') return true;
  const isOwn = naming.isOwnKey(column);
  return (
    (isOwn && subject !== 'things' && subject !== 'organisations') ||
    (isReferredTo && (isOwn || target === null))
  );
}

/** Whether no other table has a better claim to be the one whose rows the key numbers. */
function isHomeOf({ naming, links }: SubjectContext, key: Key): boolean {
  const { origin } = key;
  const distanceOf = (column: Column): number => {
    if (naming.targetOf(column) === '') return 0;
    const { parser } = naming.tableOf(column.asset);
    return naming.isOwnKey(column)
      ? parser.lexicon.wordsOf(column.asset.name).length
      : Number.POSITIVE_INFINITY;
  };
  const pointsAway = (links.byRoot.get(origin) ?? []).some(
    ({ leadsTo, to }) => leadsTo === 'parent' && !to.roots.includes(origin),
  );
  return (
    !pointsAway &&
    [...key.roots].every(
      ([root, { link }]) => link?.leadsTo === 'child' || distanceOf(root) >= distanceOf(origin),
    )
  );
}
