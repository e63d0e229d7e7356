import { listOf } from '@/engine/base/prose';
import { squash } from '@/engine/base/words';
import { mention } from '@/engine/catalog/asset-summary';
import type { Asset, Column } from '@/engine/catalog/types';
import type { SubjectContext } from './context';
import { doubtOfLineage } from './hidden-unions';
import { FIT, type Key, type Who } from './key';
import { areOtherPeople, isWorker, type Kind, MAY_BE_ORGANISATION } from './naming';
import { fromAnotherRow } from './self-joins';
import { encodesAlike } from './steps';

/** What a table's columns of one key say of its rows. */
export interface Verdict {
  /** The column by which a row is theirs. */
  owner: Column | null;
  /** The columns that name them in a row that may be somebody else's, and why that is so. */
  mentions: readonly Column[];
  reason: string;
}

/** These look after a row as staff do, but it is their own words or work. */
const MAKERS = new Set(['author', 'creator', 'owner', 'reviewer']);

const SIGNATURES = /^user\.(contact\.email|account\.username)/;

/** Says of each table that holds a key whether its rows belong to the key's holder. In doubt they do not. */
export function judgeOwnership(
  context: SubjectContext,
  key: Key,
  who: Who,
  personKeys: readonly Key[],
): Map<Asset, Verdict> {
  const { derivations, naming, classifier, declared, links } = context;
  const verdicts = new Map<Asset, Verdict>();
  const unions = new Set<Column>();
  const isMention = (column: Column): boolean =>
    verdicts.get(column.asset)?.mentions.includes(column) ?? false;
  const home = new Set([key.origin, ...derivations.of(key.origin).roots].map(({ asset }) => asset));

  // The members of a workspace or a joint account share what is in it, whoever opened it.
  const roster =
    key.level === 'record' &&
    [...key.roots.keys()]
      .map(({ asset }) => asset)
      .find(
        (table) =>
          table !== key.origin.asset &&
          naming.listsPeople(table) &&
          table.columns.some((column) => personKeys.some((other) => other.isHeldBy(column))),
      );

  /** One that is read from the same column in another form, as a hash beside its key is. */
  function isTwin(a: Column, b: Column): boolean {
    const isSameSource = String(sourceIds(a)) === String(sourceIds(b)) && !derivations.isRoot(a);
    const isPlain = Math.min(key.fitOf(a), key.fitOf(b)) >= FIT.exact;
    return a === b || ((isSameSource || isPlain) && !encodesAlike(key.stepsOf(a), key.stepsOf(b)));
  }
  const sourceIds = (column: Column): number[] => derivations.of(column).sources.map(({ id }) => id);

  function doubtOfName(best: Column, others: readonly Column[]): string | null {
    if (others.some((other) => key.fitOf(other) === key.fitOf(best)))
      return `Each row names several, in ${listOf([best, ...others].map(({ name }) => name))}, and belongs to no one of them alone.`;
    if (key.fitOf(best) > FIT.none) return null;
    // A product's row stays the product's, whoever its `top_buyer` is.
    const table = best.asset;
    const isOfPeople = (column: Column): boolean =>
      derivations.of(column).roots.every(({ asset }) => home.has(asset) && naming.listsPeople(asset));
    const hasOwnRows =
      naming.tableOf(table).subject !== 'records' &&
      table.columns.some((column) => !key.isHeldBy(column) && naming.isOwnKey(column) && !isOfPeople(column));
    const isOnlyRenamed =
      !derivations.isRoot(best) &&
      !hasOwnRows &&
      naming.wordsOf(best).every((word) => word !== 'by' && naming.kindOfWord(best.asset, word) !== 'staff');
    return isOnlyRenamed ? null : mentionReason([best]);
  }

  function doubtOfSource(best: Column): string | null {
    const { sources } = derivations.of(best);
    const table = best.asset;
    // What may be a union stays so, whatever its copies are called.
    if (sources.some((source) => unions.has(source))) unions.add(best);
    else if (
      naming.listsPeople(table) &&
      who.words.has(naming.tableOf(table).head) &&
      key.fitOf(best) >= FIT.exact
    )
      return null;
    const source = sources.find(isMention);
    if (source)
      return `${best.name} comes from ${source.name} in ${mention(source.asset)}, whose rows may be somebody else's.`;
    // An order with its sales rep's key joined in is still the customer's order.
    const fetcher = (links.byTable.get(table) ?? []).find(
      ({ from, to }) =>
        isMention(from.column) &&
        sources.includes(to.column) &&
        (from.column.asset !== to.column.asset || key.fitOf(best) < FIT.exact),
    )?.from.column;
    return fetcher
      ? `${best.name} is joined in by ${fetcher.name} of ${mention(fetcher.asset)}, whose rows may be somebody else's.`
      : null;
  }

  function doubtOfRow(best: Column): string | null {
    const other = fromAnotherRow(context, best);
    return other
      ? `A self-join puts ${best.name} beside the ${other.name} of a row that may be somebody else's.`
      : null;
  }

  function doubtOfTable(best: Column): string | null {
    const table = best.asset;
    const { subject, head, words, kind } = naming.tableOf(table);
    const isOurs = words.some((word) => who.words.has(word));
    // A patient's key in `tenant_notes` says whose they are. An employee's may say only who wrote them.
    const isScope = (word: string): boolean =>
      MAY_BE_ORGANISATION.has(word) && word !== head && !isWorker(who.kind);
    const named = words.flatMap((word) => (isScope(word) ? [] : (naming.kindOfWord(table, word) ?? [])));
    const kinds = [...named, ...(key.level === 'identifier' && kind ? [kind] : [])];
    if (!isOurs && kinds.some((other) => areOtherPeople(other, who.kind)))
      return 'Its rows are about another kind of person.';
    if (!derivations.isRoot(best) || key.fitOf(best) === FIT.own) return null;
    const ownKey = table.columns.find((column) => !key.isHeldBy(column) && naming.isOwnKey(column));
    const hasPeople = ownKey !== undefined || classifier.directIdentifiersOf(table).length > 0;
    // Nothing says what `wards` are, but each has a first name.
    const isNamed = (column: Column): boolean =>
      Boolean(classifier.classOf(column)?.category.startsWith('user.name')) &&
      !naming.wordsOf(column).some((word) => who.words.has(word));
    const namesSomebody =
      subject === null && words.length > 0 && !isOurs && !home.has(table) && table.columns.some(isNamed);
    if (key.level !== 'identifier' && ((naming.listsPeople(table) && hasPeople) || namesSomebody))
      return who.words.has(head) && key.level === 'person' && key.fitOf(best) === FIT.exact
        ? null
        : 'Each of its rows may be another person, who is only linked to them.';
    const isPart = isOurs || (key.level === 'record' && head === 'item');
    const isShared =
      subject === 'organisations' || (subject === 'things' && !isPart && ownKey && isUsedElsewhere(ownKey));
    return isShared ? `Each row is one ${head}, which other people may share.` : null;
  }

  function isUsedElsewhere(ownKey: Column): boolean {
    const { head } = naming.tableOf(ownKey.asset);
    return (
      links.byRoot.has(ownKey) ||
      (context.rootsByTarget.get(head) ?? []).some(({ asset }) => asset !== ownKey.asset)
    );
  }

  function kindOfKey(column: Column): Kind | undefined {
    const isKey =
      naming.targetOf(column) !== null && classifier.classOf(column)?.category === 'user.unique_id';
    if (!isKey) return undefined;
    const kind = naming.kindOfWord(
      column.asset,
      naming.targetOf(column) || naming.tableOf(column.asset).head,
    );
    return naming.wordsOf(column).includes('by') ? 'staff' : (kind ?? 'person');
  }

  /** A reply to their post may name its writer by an email address or a name, and not by a key. */
  function isSignature(column: Column): boolean {
    const found = classifier.classOf(column);
    if (!found || !derivations.isRoot(column)) return false;
    if (naming.wordsOf(column).some((word) => MAKERS.has(word))) return true;
    const isOfAddress = naming.tableOf(column.asset).subject === 'addresses';
    return SIGNATURES.test(found.category) && !found.isOfStaff && !isOfAddress;
  }

  /** A `tenant_id` that the key's own table has too names the organisation that both are in. */
  const namesOrganisation = (column: Column): boolean =>
    naming.mayBeOrganisation(column) &&
    [...home].some((table) =>
      table.columns.some((own) => naming.mayBeOrganisation(own) && !naming.isOwnKey(own)),
    );

  /** A key of somebody else, who has as good a claim to the row. Whoever only works on a row has none. */
  function isRival(column: Column, best: Column): boolean {
    const isKnown = (): boolean => personKeys.some((other) => other.isHeldBy(column));
    const kind = namesOrganisation(column) ? undefined : kindOfKey(column);
    if (key.level === 'record') {
      if (isKnown() || MAKERS.has(naming.targetOf(column) ?? '') || isSignature(column)) return true;
      return kind !== undefined && (!isWorker(kind) || (kind === 'employee' && isWorker(who.kind)));
    }
    if (!kind || isKnown() || key.isHeldBy(column) || isWorker(kind) || naming.isOwnKey(column)) return false;
    if (isWorker(who.kind)) return true;
    const words = naming.wordsOf(column);
    if (words.every((word) => who.words.has(word))) return key.fitOf(best) === FIT.none;
    // A patient's member number is in the table of patients too.
    const isAlias = [...home].some((table) =>
      table.columns.some(({ name }) => squash(name) === squash(column.name)),
    );
    const isOutranked = kind === 'person' && who.kind !== 'person' && key.fitOf(best) >= FIT.exact;
    return !isAlias && !isOutranked;
  }

  function judge(table: Asset, columns: readonly Column[]): Verdict {
    const [best, ...rest] = columns.toSorted(
      (a, b) => key.fitOf(b) - key.fitOf(a) || key.stepsOf(a).length - key.stepsOf(b).length,
    );
    if (!best) return { owner: null, mentions: [], reason: '' };
    const others = rest.filter((other) => !isTwin(best, other));
    const owned = { owner: best, mentions: others, reason: mentionReason(others) };
    if (declared.has(best) || (key.level === 'record' && best === key.origin)) return owned;
    if (roster)
      return {
        owner: null,
        mentions: columns,
        reason: `${mention(roster)} lists several people for one ${key.origin.name}, so its rows may be shared.`,
      };
    const union = doubtOfLineage(context, key, who, best);
    if (union) unions.add(best);
    const doubt =
      doubtOfName(best, others) ?? doubtOfSource(best) ?? doubtOfRow(best) ?? doubtOfTable(best) ?? union;
    if (doubt) return { owner: null, mentions: columns, reason: doubt };
    const rival = table.columns.find((column) => isRival(column, best));
    if (!rival) return owned;
    const reason = `Each row has a person in ${rival.name} too, and may be that person's.`;
    // An order's key means the same in a report that lists the order beside its customer.
    const isStillTheirs = key.level === 'record' && !derivations.isRoot(best);
    return { owner: null, mentions: isStillTheirs ? [] : columns, reason };
  }

  for (const [table, columns] of key.holders) verdicts.set(table, judge(table, columns));
  return verdicts;
}

function mentionReason(columns: readonly Column[]): string {
  return `${listOf(columns.map(({ name }) => name))} may name them in rows that are somebody else's.`;
}
