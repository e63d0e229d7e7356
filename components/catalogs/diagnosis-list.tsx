import clsx from 'clsx';
import { CircleAlert, CircleCheck, CircleDashed, CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import { capitalize } from '@/engine/base/prose';
import type { Diagnosis } from '@/server/sources/datahub/diagnose';

const MARKS = {
  ok: <CircleCheck role="img" aria-label="Passed" className="mt-0.75 text-good" />,
  warning: <CircleAlert role="img" aria-label="Warning" className="mt-0.75 text-medium" />,
  failed: <CircleX role="img" aria-label="Failed" className="mt-0.75 text-critical" />,
  'not-checked': <CircleDashed className="mt-0.75 text-muted" />,
};

export function DiagnosisList({ diagnosis }: { diagnosis: Diagnosis }): ReactNode {
  return (
    <div className="divide-y rounded-lg border bg-canvas">
      <ul aria-label="Connection checks" className="space-y-2 p-3">
        {diagnosis.checks.map(({ name, status, message }) => (
          <li key={name} className="flex gap-2">
            {MARKS[status]}
            <span className="w-18 shrink-0 font-medium">{capitalize(name)}</span>
            <span className={status === 'failed' ? 'min-w-0 text-critical' : 'min-w-0 text-muted'}>
              {message}
            </span>
          </li>
        ))}
      </ul>
      {diagnosis.jobs.length > 0 && <JobList jobs={diagnosis.jobs} />}
    </div>
  );
}

function JobList({ jobs }: Pick<Diagnosis, 'jobs'>): ReactNode {
  return (
    <div className="space-y-2 p-3">
      <h3 className="font-medium">What this token can do</h3>
      <ul aria-label="What this token can do" className="grid gap-x-3 gap-y-1 sm:grid-cols-2">
        {jobs
          .toSorted((a, b) => Number(a.status === 'ok') - Number(b.status === 'ok'))
          .map(({ name, status, reason }) => (
            <li key={name} className={clsx('flex gap-2', reason && 'col-span-full')}>
              {MARKS[status]}
              <span className="min-w-0">
                {name}
                {reason && <span className="text-muted">. {reason}</span>}
              </span>
            </li>
          ))}
      </ul>
    </div>
  );
}
