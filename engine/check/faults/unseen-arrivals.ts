import type { Asset } from '@/engine/catalog/types';
import { readingsOf } from '@/engine/change/impact/readings';
import { DOES_NOT_PARSE } from '@/engine/change/sites/query-reader';
import { PARSE_ERROR } from '@/engine/sql/parse/token-lists';
import type { Pairing } from '../builds';
import { doubtful, type Fault } from './fault';

const BUILT_IN = [
  'view',
  'table',
  'incremental',
  'ephemeral',
  'materialized_view',
  'snapshot',
  'seed',
  undefined,
];

const materializationOf = ({ customProperties }: Asset): unknown => customProperties.materialization;

/** What the head brings in and shows nothing of: a source's other table, a materialization, SQL that does not parse. */
export function findUnseenArrivals(pairing: Pairing): Fault[] {
  const { own: head } = pairing.head;
  const tried = new Set([...BUILT_IN, ...[...pairing.base.own.project.keys()].map(materializationOf)]);
  return [...head.project].flatMap(([table, { isRepointed }]): Fault | [] => {
    if (isRepointed && head.readersOf(table).length > 0) {
      const predicate =
        'now names another table, which may not exist or may have other columns. Run `dbt docs generate` on the head to settle it.';
      return { kind: 'missing-input', table, name: 'known table', isCertain: false, predicate };
    }
    if (!tried.has(materializationOf(table)))
      return {
        ...doubtful(`is materialized as ${materializationOf(table)}, which nothing in the base is.`),
        table,
      };
    const isRefused = readingsOf(head).whyUnparsed(table)?.includes(PARSE_ERROR);
    return isRefused && !pairing.baseOf(table) ? { ...doubtful(DOES_NOT_PARSE), table } : [];
  });
}
