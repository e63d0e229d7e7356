import { Download, RotateCw } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { Button } from '@/components/shared/ui/button';
import { downloadFile } from '@/components/shared/ui/download';
import type { FileFormat, Reading } from '@/engine/risk/files/format';
import type { MitigationRequest } from '@/engine/risk/mitigate';
import { contentsOf, selectionInRelease } from '@/engine/risk/release/columns';
import type { Levels } from '@/engine/risk/search/space';
import { roleOf, unmeasuredIn } from '@/engine/risk/selection';
import { describeContents, describeUnmeasured } from '@/engine/risk/wording';
import type { Watcher } from './engine-client';
import { FailureNotice } from './failure-notice';
import { JobProgress } from './job-progress';
import { KeptColumns, useKeptColumns } from './kept-columns';
import { type Task, useJob } from './use-job';
import type { Workspace } from './workspace';

const KINDS: Record<FileFormat['kind'], { noun: string; extension: string; type: string }> = {
  csv: { noun: 'CSV', extension: 'csv', type: 'text/csv' },
  workbook: {
    noun: 'workbook',
    extension: 'xlsx',
    type: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
  },
};

interface ReleaseBarProps {
  workspace: Workspace;
  request: MitigationRequest;
  levels: Levels;
}

export function ReleaseBar({ workspace, request, levels }: ReleaseBarProps): ReactNode {
  const { engine, chosen, opened, onChoose } = workspace;
  const { profiles, format } = opened;
  const { selection } = request;
  const { noun, extension, type } = KINDS[format.kind];
  const kept = useKeptColumns();
  const { keep } = kept;
  const release = useMemo(() => ({ ...request, levels, keep }), [request, levels, keep]);
  const concernsJob = useJob(
    useMemo(
      () => (watcher: Watcher) => engine.run(watcher, (jobs, id) => jobs.concerns(id, release)),
      [engine, release],
    ),
  );
  const concerns = concernsJob.result ?? [];
  const [task, setTask] = useState<Task<void> | null>(null);
  const releaseJob = useJob(task);
  const isReady =
    !concernsJob.isRunning && concernsJob.result && !releaseJob.isRunning && concerns.every(kept.isAccepted);

  const write = (use: (file: File) => void): void =>
    setTask(() => async (watcher: Watcher) => {
      const confirmed = concerns.map(({ position }) => position);
      const content = await engine.run(watcher, (jobs, id) => jobs.release(id, release, confirmed));
      const name = `${chosen.file.name.replace(/\.[^.]*(\.gz)?$/i, '')}-mitigated.${extension}`;
      if (!watcher.signal?.aborted) use(new File([content], name, { type }));
    });
  const download = (file: File): void => downloadFile(file.name, file, type);
  const measureAgain = (file: File): void => {
    const reading: Reading =
      format.kind === 'csv' ? { encoding: format.encoding, delimiter: format.delimiter } : {};
    const question = { selection: selectionInRelease(selection, keep), k: request.k };
    onChoose({ file, reading, isSample: chosen.isSample, question });
  };
  const choices = profiles.flatMap(({ position, name, identifier }) => {
    const role = roleOf(selection, position);
    if (role === 'person') return { position, name: `the original ${name}`, isIdentifier: true };
    return role ? [] : { position, name, isIdentifier: identifier !== null };
  });
  const unmeasured = unmeasuredIn(
    profiles.filter(({ position }) => keep.includes(position)),
    selection,
  );
  const failure = concernsJob.failure ?? releaseJob.failure;
  return (
    <div className="space-y-3 rounded-lg border p-3 print:hidden">
      {releaseJob.isRunning && <JobProgress progress={releaseJob.progress} onCancel={releaseJob.cancel} />}
      <KeptColumns choices={choices} concerns={concerns} kept={kept} />
      {unmeasured.length > 0 && <p className="text-medium">{describeUnmeasured(unmeasured)}</p>}
      <div className="flex flex-wrap items-center gap-2">
        <Button look="primary" disabled={!isReady} onClick={() => write(download)}>
          <Download /> Download the fixed {noun}
        </Button>
        <Button disabled={!isReady} onClick={() => write(measureAgain)}>
          <RotateCw /> Measure the fixed file
        </Button>
        {concernsJob.isRunning && <span className="text-muted">Examining every row…</span>}
      </div>
      <p className="text-muted text-xs">{describeContents(contentsOf(profiles, selection, keep))}</p>
      {failure && <FailureNotice failure={failure} fileName={chosen.file.name} />}
    </div>
  );
}
