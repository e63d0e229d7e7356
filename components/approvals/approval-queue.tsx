import { useMutation } from '@tanstack/react-query';
import { Check, CheckCheck, ListFilter } from 'lucide-react';
import { useQueryState } from 'nuqs';
import { type ReactNode, useState } from 'react';
import { api } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { PageBody } from '@/components/shared/page';
import { Button } from '@/components/shared/ui/button';
import { Picker } from '@/components/shared/ui/picker';
import { EmptyState, Loaded } from '@/components/shared/ui/states';
import { count, formatNumber } from '@/engine/base/prose';
import { detectorTitle } from '@/engine/detectors/detector-title';
import { BulkReport, type ReportLine } from './bulk-report';
import { countChanges, problemOf, requestOf } from './proposals/draft';
import { QueueRow } from './queue-row';
import { type QueueItem, useQueue } from './use-queue';

export function ApprovalQueue({ onShowApproved }: { onShowApproved(): void }): ReactNode {
  const { catalogId } = useCatalog();
  const [detector, setDetector] = useQueryState('detector');
  const { query, items, setDraft } = useQueue(detector);
  const [selectedIds, setSelectedIds] = useState<ReadonlySet<string>>(new Set());
  const approve = useMutation({
    async mutationFn(chosen: QueueItem[]): Promise<ReportLine[]> {
      const requests = chosen.map(({ preview, draft }) => requestOf(preview, draft));
      const results = await api.approvals.approve.mutate({ catalogId, items: requests });
      return chosen.map(({ preview: { id, title, summary } }, at) => ({
        id,
        title,
        summary,
        problem: problemOf(results[at]),
      }));
    },
    // What was ticked while these were being approved stays ticked.
    onSuccess: (lines) =>
      setSelectedIds((ids) => new Set([...ids].filter((id) => !lines.some((line) => line.id === id)))),
  });

  const ready = items.filter(
    ({ preview, draft, isCurrent }) => isCurrent && countChanges(preview, draft) > 0,
  );
  const selected = ready.filter(({ preview }) => selectedIds.has(preview.id));
  const changes = selected.reduce((sum, { preview, draft }) => sum + countChanges(preview, draft), 0);
  const detectors = query.data?.detectors ?? [];
  const total = detectors
    .filter(({ name }) => !detector || name === detector)
    .reduce((sum, one) => sum + one.count, 0);
  const problems = new Map(approve.data?.map(({ id, problem }) => [id, problem]));
  const select = (id: string, isOn: boolean): void =>
    setSelectedIds(new Set(isOn ? [...selectedIds, id] : [...selectedIds].filter((other) => other !== id)));

  return (
    <>
      <div className="flex min-h-10 shrink-0 flex-wrap items-center gap-2 border-b bg-canvas px-5 py-1">
        <input
          type="checkbox"
          aria-label="Select all that are ready"
          className="mr-1"
          disabled={ready.length === 0}
          checked={selected.length > 0 && selected.length === ready.length}
          onChange={({ target }) =>
            setSelectedIds(new Set(target.checked ? ready.map(({ preview }) => preview.id) : []))
          }
        />
        <p aria-live="polite" className="mr-2 text-muted">
          {selected.length > 0 && `${formatNumber(selected.length)} selected`}
          {selected.length === 0 &&
            query.data &&
            `${items.length < total ? `The first ${items.length} of ` : ''}${count(total, 'proposal')}, most urgent first`}
        </p>
        {selected.length > 0 && (
          <Button look="primary" disabled={approve.isPending} onClick={() => approve.mutate(selected)}>
            <Check />{' '}
            {approve.isPending
              ? 'Checking each against the catalog…'
              : `Approve ${count(selected.length, 'proposal')} (${count(changes, 'change')})`}
          </Button>
        )}
        <Picker
          label="Detector"
          options={detectors.map(({ name, count: note }) => ({
            value: name,
            label: detectorTitle(name),
            note,
          }))}
          chosen={detector ? [detector] : []}
          onPick={(name) => setDetector(name === detector ? null : name)}
        >
          <Button look="ghost" className="ml-auto">
            <ListFilter /> {detector ? detectorTitle(detector) : 'Every detector'}
          </Button>
        </Picker>
      </div>
      {approve.data && (
        <BulkReport lines={approve.data} onShowApproved={onShowApproved} onClose={approve.reset} />
      )}
      <PageBody>
        <Loaded query={query}>
          {() =>
            items.length > 0 ? (
              <ul aria-label="Proposals">
                {items.map((item) => (
                  <QueueRow
                    key={item.preview.id}
                    item={item}
                    problem={problems.get(item.preview.id) ?? null}
                    isBusy={approve.isPending}
                    isSelected={selectedIds.has(item.preview.id)}
                    onSelect={(isOn) => select(item.preview.id, isOn)}
                    onChange={(draft) => setDraft(item.preview.id, draft)}
                    onApprove={() => approve.mutate([item])}
                  />
                ))}
              </ul>
            ) : (
              <EmptyState
                icon={CheckCheck}
                title="No proposal is waiting"
                action={detector && <Button onClick={() => setDetector(null)}>Show every detector</Button>}
              >
                Proposed fixes for findings in the inbox wait here for approval. For a finding in the backlog,
                open the finding to see its proposal.
              </EmptyState>
            )
          }
        </Loaded>
      </PageBody>
    </>
  );
}
