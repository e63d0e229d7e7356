import { columnWordsOf, wordsIn } from '@/engine/catalog/dbt/sites/words';
import type { Asset } from '@/engine/catalog/types';
import { readingsOf } from '@/engine/change/impact/readings';
import type { Pairing } from './builds';
import type { Difference, MissingInput } from './find-changes';
import { tokensOf } from './logic';

/** Whether a seed's file has changed, or a macro that a model calls. */
export function hasOtherDigest({ base, head }: Pairing, table: Asset, successor: Asset): boolean {
  return base.own.project.get(table)?.digest !== head.own.project.get(successor)?.digest;
}

/** An edit to a table whose code cannot be read whole, with what that leaves unknown. */
export function findUnreadEdit(
  pairing: Pairing,
  table: Asset,
  successor: Asset,
  isEdited: boolean,
): Difference[] {
  const [before, after] = [readingsOf(pairing.base.own), readingsOf(pairing.head.own)];
  const node = pairing.head.own.project.get(successor);
  const unread = (lacking: MissingInput | null): Difference[] => [
    { kind: 'unreadable', table, column: null, lacking },
  ];
  if (!isEdited && !hasOtherDigest(pairing, table, successor)) return [];
  if (node && successor.subtype === 'Seed') return node.header && table.hasSchema ? [] : unread('seed-file');
  if (hasBlindEdit(pairing, table, successor)) return unread('tables');
  if (!before.whyUnparsed(table) && !after.whyUnparsed(successor)) return [];

  // dbt compiles what it builds, so the schema of an uncompiled model is from before its edit.
  if (after.isUncompiled(successor)) return unread('compiled-sql');
  if (!table.hasSchema || !successor.hasSchema) return unread('schema');
  // An export's schema is what the warehouse made of its SQL, while catalog.json may be older than the code.
  if (!node) return unread(null);
  // A name that nothing has is a fault of its own.
  const isNamed = after.factsOf(successor).some(({ missing }) => missing.length > 0);
  if (!before.whyUnparsed(table)) return isNamed ? [] : unread('sound-sql');
  return unread(successor.hasSelectedColumns ? null : 'outputs');
}

/** A macro that lists a table's columns writes a star where it finds no table, whatever it is told to leave out. */
function hasBlindEdit(pairing: Pairing, table: Asset, successor: Asset): boolean {
  const { base, head } = pairing;
  const [facts] = readingsOf(head.own).factsOf(successor);
  const isBlind = head.own
    .columnListsOf(successor)
    .some(({ span }) => /^[\s,]*\*[\s,]*$/.test(tokensOf(facts?.text.slice(...span) ?? '')));
  const argumentsIn = (code: string | null): string =>
    wordsIn(
      columnWordsOf(
        code ?? '',
        ({ isTag }) =>
          () =>
            isTag,
      ),
    ).join();
  return (
    isBlind &&
    (hasOtherDigest(pairing, table, successor) ||
      argumentsIn(base.codeOf(table)) !== argumentsIn(head.codeOf(successor)))
  );
}
