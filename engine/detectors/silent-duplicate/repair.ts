import { unique } from '@/engine/base/collections';
import { code, fileName } from '@/engine/base/untrusted-text';
import { squash } from '@/engine/base/words';
import { liveReadersOf } from '@/engine/catalog/graph/nearest-consumers';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { ownColumnsOf } from '@/engine/change/diff-schema';
import { checklist, contactLines, fullName, markdown } from '@/engine/detectors/repair-notes';
import type { ProposalFile } from '@/engine/findings/fix';

/** The names of a table's columns that another lacks in any spelling. */
export function columnsOnlyIn(table: Asset, other: Asset): string[] {
  const known = new Set(ownColumnsOf(other).map(({ name }) => squash(name)));
  return ownColumnsOf(table)
    .map(({ name }) => name)
    .filter((name) => !known.has(squash(name)));
}

export function duplicateRepair(keeper: Asset, copies: readonly Asset[], catalog: Catalog): ProposalFile {
  const missing = unique(copies.flatMap((copy) => columnsOnlyIn(copy, keeper)));
  return {
    name: fileName(['consolidate', keeper.name], 'md'),
    purpose: 'A checklist for moving the readers of the copies, with the owner of each.',
    text: markdown(
      `# Consolidate on ${code(fullName(keeper))}`,
      'Only names were compared, and no rows. If one table is loaded from another, record that lineage and keep both.',
      checklist('Confirm with the owners that these hold the same rows', contactLines([keeper, ...copies])),
      checklist('Add or give up the columns that only a copy has', missing.map(code)),
      checklist(
        'Move these readers',
        contactLines(unique(copies.flatMap((copy) => liveReadersOf(catalog, copy)))),
      ),
      checklist(
        'Deprecate these, and stop their loads',
        copies.map((copy) => code(fullName(copy))),
      ),
    ),
  };
}
