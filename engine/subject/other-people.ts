import { wordSet } from '@/engine/base/words';
import type { Asset, Column } from '@/engine/catalog/types';
import type { SubjectContext } from './context';
import type { Who } from './key';
import { areOtherPeople, isWorker, MAY_BE_ORGANISATION } from './naming';
import type { Route } from './routes';

/** People whom a row describes beside its own, and whom no table is named after. */
const RELATIONS =
  wordSet(`baby brother carer caregiver cosigner daughter dependant dependent emergency husband infant
  kin newborn relative sibling sister son twin wife witness`);
/** Words for a person that mostly mean the row's own, as in `contact_email`. */
const OWN = wordSet('addressee caller contact holder requester visitor');

/** The columns of their rows that describe somebody else, such as `donor` or `baby_name`. Staff only work on a row. */
export function describingOthers(
  { naming }: SubjectContext,
  routes: readonly Route[],
  who: Who,
  table: Asset,
): Column[] {
  const { parser } = naming.tableOf(table);
  const verdicts = routes.flatMap(({ key, verdicts }) =>
    key.level === 'record' ? [] : (verdicts.get(table) ?? []),
  );

  function isSomebodyElse(word: string): boolean {
    if (who.words.has(word) || OWN.has(word) || MAY_BE_ORGANISATION.has(word)) return false;
    if (RELATIONS.has(word)) return true;
    const kind = naming.kindOfWord(table, word);
    if (!kind || isWorker(kind) || naming.isSynonym(table, word, who.kind)) return false;
    return kind === 'person' || areOtherPeople(kind, who.kind);
  }

  return table.columns.filter((column) => {
    if (column.type === 'boolean' || verdicts.some(({ owner }) => owner === column)) return false;
    const words = parser.lexicon.wordsOf(column.name);
    if (verdicts.some(({ owner, mentions }) => owner && mentions.includes(column)))
      return !words.some((word) => word === 'by' || naming.kindOfWord(table, word) === 'staff');
    const at = words.findLastIndex(isSomebodyElse);
    // A `driver_license` and a `mother_tongue` are the person's own.
    if (at === -1 || naming.wordsOf(column).length === 0) return false;
    const rest = words.slice(at + 1).join('_');
    if (words[at] === 'emergency') return /contact|name|phone|email/.test(rest);
    return rest === '' || rest === 'name' || parser.targetOf(rest) === '' || Boolean(parser.parse(rest));
  });
}
