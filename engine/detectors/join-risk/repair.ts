import { code, fileName } from '@/engine/base/untrusted-text';
import type { Column } from '@/engine/catalog/types';
import { checklist, contactLines, markdown } from '@/engine/detectors/repair-notes';
import type { ProposalFile } from '@/engine/findings/fix';

export function joinRepair(root: Column, keys: readonly Column[], facts: readonly Column[]): ProposalFile {
  return {
    name: fileName(['separate', root.asset.name, root.name], 'md'),
    purpose: 'A checklist for keeping these tables apart, with the owner of each.',
    text: markdown(
      `# Keep the tables that share ${code(root.name)} apart`,
      'Only the catalog was read, and no rows. The risk is real where one reader has access to two of these tables.',
      checklist('Find out who can read more than one of these', contactLines(facts)),
      checklist(
        'Where a table leaves your control, drop its key, or replace it by a keyed hash with a secret of its own',
        contactLines(keys),
      ),
      'A plain hash does not help, since it is the same in every table.',
    ),
  };
}
