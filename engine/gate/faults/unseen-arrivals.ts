import { readingsOf } from '@/engine/change/impact/readings';
import { PARSE_ERROR } from '@/engine/sql/parse/syntax-error';
import type { Pairing } from '../builds';
import { type Fault, UNPARSED } from './fault';

/** What the head brings in and shows nothing of: a source's other table, and a new model that does not parse. */
export function findUnseenArrivals(pairing: Pairing): Fault[] {
  const { own: head } = pairing.head;
  return [...head.project].flatMap(([table, { isRepointed }]): Fault | [] => {
    if (isRepointed && head.readersOf(table).length > 0) {
      const predicate =
        'now names another table, which may not exist or may have other columns. Run `dbt docs generate` on the head to settle it.';
      return { kind: 'missing-input', table, name: 'known table', isCertain: false, predicate };
    }
    const isRefused = readingsOf(head).whyUnparsed(table)?.includes(PARSE_ERROR);
    return isRefused && !pairing.baseOf(table) ? { ...UNPARSED, table } : [];
  });
}
