import clsx from 'clsx';
import { Wrench } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { Button } from '@/components/shared/ui/button';
import { Notice } from '@/components/shared/ui/notice';
import { Section } from '@/components/shared/ui/section';
import { Loading } from '@/components/shared/ui/states';
import { useOnChange } from '@/components/shared/ui/use-on-change';
import type { MitigationRequest } from '@/engine/risk/mitigate';
import { describeNoFix, describeSearch } from '@/engine/risk/wording';
import type { Watcher } from './engine-client';
import { FailureNotice } from './failure-notice';
import { FixLimits, type Limits } from './fix-limits';
import { JobProgress } from './job-progress';
import { ReleaseBar } from './release-bar';
import { TradeOffList } from './trade-off-list';
import { useJob } from './use-job';
import { Notices } from './verdict-header';
import type { Question, Workspace } from './workspace';

/** Up to this size a search is quick enough to start unasked. */
const MAX_AUTO_SEARCH_ROWS = 200_000;

interface FixSectionProps {
  workspace: Workspace;
  question: Question;
  isNeeded: boolean;
  /** The verdict comes first, and the worker does one thing at a time. */
  isMeasuring: boolean;
}

export function FixSection({ workspace, question, isNeeded, isMeasuring }: FixSectionProps): ReactNode {
  const { engine, policy, opened, chosen } = workspace;
  const [isAsked, setIsAsked] = useState(opened.rows <= MAX_AUTO_SEARCH_ROWS);
  const [limits, setLimits] = useState<Limits>({
    maxSuppression: policy.maxSuppression,
    pins: new Map(),
    hierarchies: new Map(),
  });
  useOnChange(policy.maxSuppression, () => setLimits({ ...limits, maxSuppression: policy.maxSuppression }));
  const request = useMemo(
    (): MitigationRequest => ({ ...policy, ...question, ...limits }),
    [policy, question, limits],
  );
  const isSearching = isAsked && isNeeded;
  const job = useJob(
    useMemo(() => {
      if (!isSearching) return null;
      return async (watcher: Watcher) => ({
        request,
        mitigation: await engine.run(watcher, (jobs, id) => jobs.mitigate(id, request)),
      });
    }, [engine, request, isSearching]),
    isMeasuring,
  );
  const { mitigation, request: answered } = job.result ?? {};
  const [picked, setPicked] = useState({ mitigation, index: 0 });
  const index = picked.mitigation === mitigation ? picked.index : 0;
  const tradeOff = mitigation?.tradeOffs[index];
  if (!isNeeded) return null;

  const start = (): void => {
    setIsAsked(true);
    job.restart();
  };
  return (
    <Section title="The cheapest fix">
      {job.isRunning && !isMeasuring && <JobProgress progress={job.progress} onCancel={job.cancel} />}
      <div aria-busy={job.isRunning} className="space-y-3">
        {(!isAsked || job.isCancelled) && (
          <Notice
            action={
              <Button look="primary" onClick={start}>
                <Wrench /> Find the cheapest fix
              </Button>
            }
          >
            Lineament can generalise columns (a birth date to a year, for example) and remove a few rows,
            keeping as much information as it can.
          </Notice>
        )}
        {job.failure && <FailureNotice failure={job.failure} fileName={chosen.file.name} />}
        {job.isRunning && !mitigation && <Loading />}
        {mitigation && answered && (
          <div
            inert={job.isRunning}
            className={clsx('space-y-3 transition-opacity', job.isRunning && 'opacity-40 delay-150')}
          >
            {tradeOff ? (
              <>
                <TradeOffList
                  mitigation={mitigation}
                  index={index}
                  onPick={(at) => setPicked({ mitigation, index: at })}
                />
                <p className="text-muted text-xs">{describeSearch(mitigation)}</p>
                <ReleaseBar workspace={workspace} request={answered} levels={tradeOff.levels} />
              </>
            ) : (
              <Notice tone="medium">
                {describeNoFix(answered)} Unpin a column, allow more rows to be removed, or lower k.
              </Notice>
            )}
            <Notices tone="neutral" lines={mitigation.notes} />
          </div>
        )}
        <FixLimits
          workspace={workspace}
          selection={question.selection}
          mitigation={mitigation}
          limits={limits}
          onChange={setLimits}
        />
      </div>
    </Section>
  );
}
