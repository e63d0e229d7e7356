import { listOf } from '@/engine/base/prose';
import type { Asset } from '@/engine/catalog/types';
import { readingsOf } from '@/engine/change/impact/readings';
import type { NotChecked } from '@/engine/findings/finding';
import type { Pairing } from './builds';

/** A dbt node that a side knows too little of shows no change, and must not pass for unchanged. */
export function findUncompared(pairing: Pairing): NotChecked[] {
  const { base, head } = pairing;
  const gap = (
    isLacking: (table: Asset, successor: Asset) => boolean,
    explain: (names: string) => string,
  ): NotChecked[] => {
    const tables = base.own.assets.filter((table) => {
      const successor = pairing.headOf(table);
      return table.customProperties.read_from && successor && isLacking(table, successor);
    });
    if (tables.length === 0) return [];
    const reason = explain(listOf(tables.map(({ name }) => name)));
    return [{ detector: 'changes', reason, assets: tables.map((table) => pairing.wholeOf(table).urn) }];
  };
  return [
    ...gap(
      (table, successor) =>
        table.hasSchema &&
        (!successor.hasSchema ||
          (head.own.project.get(successor)?.hasBorrowedSchema === true && !successor.hasSelectedColumns)),
      (names) =>
        `The head has no schema for ${names}, so columns were not compared there. \`dbt docs generate\` writes one.`,
    ),
    ...gap(
      (table, successor) =>
        readingsOf(base.own).isUncompiled(table) || readingsOf(head.own).isUncompiled(successor),
      (names) =>
        `A side has no compiled SQL for ${names}, so what a macro or a variable changes there would not show. \`dbt compile\` writes it.`,
    ),
  ];
}
