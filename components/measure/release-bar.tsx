import { Download, RotateCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '@/components/ui/button';
import type { MitigationRequest } from '@/engine/measure/mitigate';
import { identifiersIn, selectionInRelease } from '@/engine/measure/release';
import type { Levels } from '@/engine/measure/search/space';
import type { Watcher } from './engine-client';
import { FailureNotice } from './failure-notice';
import { JobProgress } from './job-progress';
import { type Task, useJob } from './use-job';
import type { Workspace } from './workspace';

/** The browser needs the address until it has started to save the file. */
const DOWNLOAD_GRACE_MS = 60_000;

interface ReleaseBarProps {
  workspace: Workspace;
  request: MitigationRequest;
  levels: Levels;
}

export function ReleaseBar({ workspace, request, levels }: ReleaseBarProps): ReactNode {
  const { engine, chosen, opened, onChoose } = workspace;
  const [keep, setKeep] = useState<number[]>([]);
  const [task, setTask] = useState<Task<void> | null>(null);
  const job = useJob(task);

  const release = (use: (file: File) => void): void =>
    setTask(() => async (watcher: Watcher) => {
      const csv = await engine.run(watcher, (jobs, id) => jobs.release(id, { ...request, levels, keep }));
      const name = `${chosen.file.name.replace(/\.[^.]*$/, '')}-mitigated.csv`;
      // The byte order mark makes Excel read the file as UTF-8.
      if (!watcher.signal?.aborted) use(new File(['\ufeff', csv], name, { type: 'text/csv' }));
    });
  const measureAgain = (file: File): void => {
    const selection = selectionInRelease(opened.profiles, request.selection, keep);
    onChoose({ file, isSample: chosen.isSample, question: { selection, k: request.k } });
  };
  return (
    <div className="print:hidden">
      {job.isRunning && <JobProgress progress={job.progress} onCancel={job.cancel} />}
      <div className="flex flex-wrap items-center gap-2">
        <Button look="primary" disabled={job.isRunning} onClick={() => release(download)}>
          <Download /> Download the fixed CSV
        </Button>
        <Button disabled={job.isRunning} onClick={() => release(measureAgain)}>
          <RotateCw /> Measure the fixed file
        </Button>
        <IdentifierChoices workspace={workspace} request={request} keep={keep} onChange={setKeep} />
      </div>
      {job.failure && (
        <div className="mt-3">
          <FailureNotice failure={job.failure} fileName={chosen.file.name} />
        </div>
      )}
    </div>
  );
}

function IdentifierChoices({
  workspace,
  request,
  keep,
  onChange,
}: Omit<ReleaseBarProps, 'levels'> & { keep: number[]; onChange(keep: number[]): void }): ReactNode {
  const identifiers = identifiersIn(workspace.opened.profiles, request.selection);
  if (identifiers.length === 0) return null;
  return (
    <p className="ml-auto flex flex-wrap items-center gap-x-3">
      <span className="text-muted">Identifiers are left out, unless you</span>
      {identifiers.map(({ position, name }) => (
        <label key={position} className="flex h-7 cursor-pointer items-center gap-1.5">
          <input
            type="checkbox"
            checked={keep.includes(position)}
            onChange={({ target }) =>
              onChange(target.checked ? [...keep, position] : keep.filter((kept) => kept !== position))
            }
          />
          keep {name}
        </label>
      ))}
    </p>
  );
}

function download(file: File): void {
  const link = Object.assign(document.createElement('a'), {
    href: URL.createObjectURL(file),
    download: file.name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_GRACE_MS);
}
