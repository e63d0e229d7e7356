import type { Column } from '@/engine/catalog/types';
import { typesOf } from '@/engine/change/column-types';
import { currentColumnsOf } from '@/engine/change/current-columns';
import { grammarOf } from '@/engine/change/diff-schema';
import type { KnownType } from '@/engine/change/term-type';
import { classOf } from '@/engine/change/type-class';
import type { Pairing } from '../builds';
import type { Fault } from './fault';

/** Columns whose exact type dbt holds a model to, and that the head makes in a new way whose type is not known. */
export function findUnprovenTypes(pairing: Pairing): Fault[] {
  const [base, head] = [pairing.base.own, pairing.head.own];
  return [...head.project].flatMap(([table, { sites }]) => {
    const site = sites?.find(({ kind }) => kind === 'contract' || kind === 'schema-change-fails');
    const former = pairing.baseOf(table);
    if (!site || !former) return [];
    return currentColumnsOf(head, table).flatMap((heir): Fault | [] => {
      const { name } = heir;
      const column = pairing.columnIn(former, name);
      if (!column) return [];
      const [earlier, later] = [typesOf(base), typesOf(head)];
      const [before, after] = [earlier.originOf(column), later.originOf(heir)];
      const stated = [
        earlier.statedByContract(column) ?? later.statedByContract(heir),
        later.statedByContract(heir),
      ];
      const isRestated = before === after && stated[0]?.toLowerCase() !== stated[1]?.toLowerCase();
      if (!before || !after || (before === after && !isRestated)) return [];
      if (isSettled(heir, isRestated ? later.defined(heir) : later.proven(heir))) return [];
      const predicate = `needs ${name} to have one exact type, which its SQL does not show. A cast would.`;
      return { kind: 'contract-mismatch', table, site, name, isCertain: false, predicate };
    });
  });
}

/** dbt takes any text for text. */
function isSettled(column: Column, type: KnownType | null): boolean {
  return Boolean(
    type && (type.isExact || /^(string|boolean)$/.test(classOf(type.type, grammarOf(column.asset)))),
  );
}
