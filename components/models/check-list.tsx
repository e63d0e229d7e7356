import { CircleCheck, CircleDashed, CircleHelp, CircleMinus, type LucideIcon } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useCatalog } from '@/components/shared/catalog-context';
import { InboxStatusChip, SeverityChip } from '@/components/shared/severity-chip';
import { Capped } from '@/components/shared/ui/capped';
import { Chip, type Tone } from '@/components/shared/ui/chip';
import { Quoted } from '@/components/shared/ui/quoted';
import { detectorTitle } from '@/engine/detectors/detector-title';
import type { Check } from '@/engine/reports/views/model-checks';
import type { ModelItem } from '@/server/models/list-models';

const STATES: Record<Exclude<Check['state'], 'found'>, { text: string; icon: LucideIcon; tone: Tone }> = {
  clear: { text: 'Clear', icon: CircleCheck, tone: 'good' },
  partial: { text: 'Partly checked', icon: CircleDashed, tone: 'medium' },
  unchecked: { text: 'Not checked', icon: CircleHelp, tone: 'medium' },
  exempt: { text: 'Does not apply', icon: CircleMinus, tone: 'neutral' },
};

/** A row for each ML detector, with its findings or why it has none, then one for what other detectors found. */
export function CheckList({ checks, findings }: Pick<ModelItem, 'checks' | 'findings'>): ReactNode {
  const others = findings.filter(({ detector }) => checks.every((check) => check.detector !== detector));
  return (
    <dl className="divide-y">
      {checks.map((check) => (
        <Row key={check.detector} title={detectorTitle(check.detector)}>
          <Findings findings={findings.filter(({ detector }) => detector === check.detector)} />
          <Outcome {...check} />
        </Row>
      ))}
      {others.length > 0 && (
        <Row title="Other findings">
          <Findings findings={others} />
        </Row>
      )}
    </dl>
  );
}

function Row({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="grid grid-cols-1 md:grid-cols-[11rem_minmax(0,1fr)] gap-x-3 px-4 py-2.5">
      <dt className="text-muted">{title}</dt>
      <dd className="space-y-1.5">{children}</dd>
    </div>
  );
}

function Findings({ findings }: Pick<ModelItem, 'findings'>): ReactNode {
  const { routes } = useCatalog();
  return (
    <Capped items={findings} max={3}>
      {(shown) =>
        shown.map(({ id, severity, title, shelf }) => (
          <Link key={id} href={routes.finding(id)} prefetch={false} className="group flex gap-3">
            <SeverityChip severity={severity} />
            <span className="wrap-anywhere min-w-0 font-medium group-hover:underline">{title}</span>
            {shelf !== 'open' && <InboxStatusChip shelf={shelf} />}
          </Link>
        ))
      }
    </Capped>
  );
}

function Outcome({ state, reasons }: Check): ReactNode {
  if (state === 'found' && reasons.length === 0) return null;
  const { text, icon: Icon, tone } = STATES[state === 'found' ? 'partial' : state];
  return (
    <div className="flex gap-3">
      <Chip icon={Icon} tone={tone}>
        {text}
      </Chip>
      <div className="min-w-0 text-muted">
        {state === 'exempt' && 'This check applies only to deployed models.'}
        {reasons.map((reason) => (
          <p key={reason}>
            <Quoted text={reason} />
          </p>
        ))}
      </div>
    </div>
  );
}
