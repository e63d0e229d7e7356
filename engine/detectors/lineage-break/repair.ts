import { memoizeWeakly } from '@/engine/base/collections';
import { code, fileName } from '@/engine/base/untrusted-text';
import { squash } from '@/engine/base/words';
import { dependentsOf, isConsumer } from '@/engine/catalog/graph/reach';
import type { Asset, Catalog, Vertex } from '@/engine/catalog/types';
import { checklist, contactLines, fullName, markdown } from '@/engine/detectors/repair-notes';
import type { ProposalFile } from '@/engine/findings/fix';

const MAX_SUCCESSORS = 5;

/** Each deleted table is compared with every live one. */
const plainNameOf = memoizeWeakly(({ name }: Asset) => squash(name));

export function lineageRepair(deleted: Asset, readers: readonly Vertex[], catalog: Catalog): ProposalFile {
  return {
    name: fileName(['repair', deleted.name], 'md'),
    purpose: 'A checklist for restoring it or moving its readers, with the owner of each.',
    text: markdown(
      `# Repair what reads ${code(fullName(deleted))}`,
      'It is deleted, and the assets below still read it.',
      checklist('If it should exist', [
        ...contactLines([deleted]).map((line) => `Restore ${line}`),
        'If it was never dropped, check whether a filter or a lost privilege hides it from ingestion.',
      ]),
      checklist('Otherwise, choose what replaces it', successorsOf(deleted, catalog)),
      checklist('Point each reader elsewhere, and ingest it again', contactLines(readers)),
      checklist('Tell', contactLines(dependentsOf(catalog, readers).filter(isConsumer))),
    ),
  };
}

/** The replacement that it names, and live tables that have its name or all its columns. */
function successorsOf(deleted: Asset, catalog: Catalog): string[] {
  const named = catalog.byUrn.get(deleted.deprecation?.replacement ?? '');
  const below = new Set(dependentsOf(catalog, [deleted]));
  const needed = new Set(deleted.hasSchema ? deleted.columns.map(({ name }) => name.toLowerCase()) : []);
  const hasItsColumns = ({ columns }: Asset): boolean => {
    let spare = columns.length - needed.size;
    return (
      needed.size > 2 &&
      spare >= 0 &&
      columns.every(({ name }) => needed.has(name.toLowerCase()) || spare-- > 0)
    );
  };
  const reasonFor = (asset: Asset): string | null => {
    if (asset === named) return 'is named as its replacement';
    if (plainNameOf(asset) !== plainNameOf(deleted))
      return hasItsColumns(asset) ? 'has all its columns' : null;
    return hasItsColumns(asset) ? 'has its name and all its columns' : 'has its name';
  };
  return catalog.assets
    .filter(({ kind, environment }) => kind === deleted.kind && environment === deleted.environment)
    .filter(
      (asset) => asset.presence === 'live' && !asset.deprecation && !below.has(asset) && reasonFor(asset),
    )
    .sort((a, b) => Number(b === named) - Number(a === named))
    .slice(0, MAX_SUCCESSORS)
    .map((asset) => `${code(fullName(asset))} ${reasonFor(asset)}.`);
}
