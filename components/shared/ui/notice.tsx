import clsx from 'clsx';
import { CircleAlert, Info } from 'lucide-react';
import type { ReactNode } from 'react';
import { explainError } from '@/components/shared/api/trpc';
import { TONES, type Tone } from './chip';

export function Notice({
  tone = 'neutral',
  action,
  children,
}: {
  tone?: Tone;
  action?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const Icon = tone === 'critical' || tone === 'medium' ? CircleAlert : Info;
  return (
    <div
      role={tone === 'critical' ? 'alert' : undefined}
      className={clsx('flex items-center gap-2.5 rounded-lg px-3 py-2 max-md:flex-wrap', TONES[tone])}
    >
      <Icon />
      <div className="min-w-0 flex-1 text-ink">{children}</div>
      {action && <div className="text-ink max-md:w-full max-md:pl-6">{action}</div>}
    </div>
  );
}

export function ErrorNotice({ error }: { error: unknown }): ReactNode {
  return error ? <Notice tone="critical">{explainError(error)}</Notice> : null;
}
