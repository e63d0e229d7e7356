import clsx from 'clsx';
import { CircleStop, ListChecks } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { Button } from '@/components/shared/ui/button';
import { EmptyState, Loading } from '@/components/shared/ui/states';
import { useOnChange } from '@/components/shared/ui/use-on-change';
import { suggestSelection } from '@/engine/risk/selection';
import { ColumnPanel } from './column-panel';
import type { Watcher } from './engine-client';
import { Disclaimer, Evidence } from './evidence';
import { FailureNotice } from './failure-notice';
import { FixSection } from './fix-section';
import { JobProgress } from './job-progress';
import { ReadingFields } from './reading-fields';
import { useJob } from './use-job';
import { VerdictHeader } from './verdict-header';
import type { Workspace } from './workspace';

export function Workbench(workspace: Workspace): ReactNode {
  const { engine, chosen, opened, policy } = workspace;
  const { profiles } = opened;
  const [question, setQuestion] = useState(
    () => chosen.question ?? { selection: suggestSelection(profiles, opened.person), k: policy.k },
  );
  useOnChange(policy.k, () => setQuestion({ ...question, k: policy.k }));
  const { selection, k } = question;
  const job = useJob(
    useMemo(() => {
      if (selection.quasiIdentifiers.length === 0) return null;
      return (watcher: Watcher) =>
        engine.run(watcher, (jobs, id) => jobs.measure(id, selection, { ...policy, k }));
    }, [engine, selection, policy, k]),
  );
  const { result, failure, isRunning } = job;

  return (
    <>
      <ColumnPanel profiles={profiles} question={question} onChange={setQuestion}>
        <ReadingFields engine={engine} chosen={chosen} format={opened.format} onChoose={workspace.onChoose} />
      </ColumnPanel>
      <div className="relative min-w-0 flex-1 overflow-y-auto print:overflow-visible">
        {isRunning && <JobProgress progress={job.progress} onCancel={job.cancel} />}
        <div
          aria-busy={isRunning}
          className={clsx(
            '@container mx-auto max-w-5xl space-y-6 p-6 transition-opacity print:p-0',
            isRunning && 'opacity-40 delay-150',
          )}
        >
          {failure && <FailureNotice failure={failure} fileName={chosen.file.name} />}
          {isRunning && !result && <Loading />}
          {selection.quasiIdentifiers.length === 0 && (
            <EmptyState icon={ListChecks} title="Nothing is measured yet">
              Tick the columns that a neighbour, a colleague or a public register could know about someone.
            </EmptyState>
          )}
          {job.isCancelled && (
            <EmptyState
              icon={CircleStop}
              title="Not measured"
              action={<Button onClick={job.restart}>Measure</Button>}
            >
              It was cancelled before it finished.
            </EmptyState>
          )}
          {result && (
            <>
              <VerdictHeader result={result} fileName={chosen.file.name} readingNotes={opened.notes} />
              <Evidence result={result} />
              <FixSection
                workspace={workspace}
                question={question}
                isNeeded={result.verdict !== 'clear' || Boolean(result.stillHolds?.length)}
                isMeasuring={isRunning}
              />
              <Disclaimer result={result} />
            </>
          )}
        </div>
      </div>
    </>
  );
}
