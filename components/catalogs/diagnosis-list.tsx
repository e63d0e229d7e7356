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
    <ul aria-label="Connection checks" className="space-y-2 rounded-lg border bg-canvas p-3">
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
  );
}
