import type { ReactNode } from 'react';
import { useCatalog } from '@/components/shared/catalog-context';
import { ReasonInput } from '@/components/shared/ui/field';
import { unique } from '@/engine/base/collections';
import { listOf } from '@/engine/base/prose';
import { type Draft, isTicked, type StepView } from './draft';

interface ApprovalFooterProps {
  steps: readonly StepView[];
  draft: Draft;
  onChange(draft: Draft): void;
}

/** The approver's reason, what must be created first, and where the changes go. */
export function ApprovalFooter({ steps, draft, onChange }: ApprovalFooterProps): ReactNode {
  const { catalog } = useCatalog();
  const creations = unique(steps.filter((step) => isTicked(step, draft)).flatMap(({ creates }) => creates));
  return (
    <div className="space-y-3">
      <div className="px-3">
        <ReasonInput
          label="Why you approve it"
          value={draft.reason ?? ''}
          onChange={(reason) => onChange({ ...draft, reason })}
        />
      </div>
      <p className="px-3 text-muted text-xs">
        {creations.length > 0 &&
          `Lineament will first ${listOf(creations).replace(/(Create|Define)(?= the )/g, (verb) => verb.toLowerCase())}. These definitions stay if you undo the approval. `}
        {catalog.kind === 'datahub'
          ? 'Lineament writes each change to DataHub, then reads it back to confirm it.'
          : 'This catalog is not a live DataHub, so Lineament stores approved changes itself. You can export them as a file for datahub ingest.'}
      </p>
    </div>
  );
}
