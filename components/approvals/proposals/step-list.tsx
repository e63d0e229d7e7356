import clsx from 'clsx';
import { ArrowRight, Ban, Check, CircleAlert, Minus, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Capped } from '@/components/shared/ui/capped';
import { Chip } from '@/components/shared/ui/chip';
import { CodeBlock } from '@/components/shared/ui/code-block';
import { listOf } from '@/engine/base/prose';
import { type Draft, isTicked, type StepView, withTicks } from './draft';

const GRID =
  'grid grid-cols-[minmax(0,3fr)_1rem_minmax(0,4fr)] items-start gap-x-3 gap-y-1 px-3 max-md:*:first:col-span-full md:grid-cols-[minmax(0,5fr)_minmax(0,3fr)_1rem_minmax(0,4fr)]';

interface StepListProps {
  steps: readonly StepView[];
  draft: Draft;
  onChange(draft: Draft): void;
}

export function StepHeader(): ReactNode {
  return (
    <div aria-hidden className={clsx(GRID, 'py-1.5 font-medium text-muted text-xs')}>
      <span className="pl-6 max-md:hidden">Change</span>
      <span>Before</span>
      <span />
      <span>After</span>
    </div>
  );
}

export function StepList({ steps, draft, onChange }: StepListProps): ReactNode {
  return (
    <Capped items={steps} max={12}>
      {(shown) => (
        <ul>
          {shown.map((step) => (
            <StepRow
              key={step.key}
              step={step}
              isElsewhere={step.subject !== steps.at(-1)?.subject}
              isOn={isTicked(step, draft)}
              onTick={(isOn) => onChange(withTicks(draft, [step], isOn))}
            />
          ))}
        </ul>
      )}
    </Capped>
  );
}

function StepRow({
  step,
  isElsewhere,
  isOn,
  onTick,
}: {
  step: StepView;
  /** It is on another asset than the one that its list is about. */
  isElsewhere: boolean;
  isOn: boolean;
  onTick(isOn: boolean): void;
}): ReactNode {
  const [showsText, setShowsText] = useState(false);
  const { action, subject, before, after, obstacle, isAlreadySo, text, role } = step;
  const where = step.column ? ` to ${step.column}` : isElsewhere ? `, on ${subject}` : '';
  const [first, second] = role === 'fix' ? [subject, null] : [`${action}${where}`, subject];
  return (
    <li data-step={role} className={clsx(GRID, 'py-1 hover:bg-hover')}>
      <div className="flex min-w-0 gap-2">
        <label className="flex min-w-0 items-start gap-2.5">
          <input
            type="checkbox"
            className="mt-1 shrink-0"
            aria-label={`${action}: ${subject}`}
            checked={isOn}
            disabled={obstacle !== null || isAlreadySo}
            onChange={({ target }) => onTick(target.checked)}
          />
          <span className="min-w-0 wrap-anywhere" title={second ?? undefined}>
            {first}
          </span>
        </label>
        {text && (
          <button
            type="button"
            aria-expanded={showsText}
            className="shrink-0 self-start text-muted underline"
            onClick={() => setShowsText(!showsText)}
          >
            Read it
          </button>
        )}
      </div>
      <Entries label="Before" entries={before} />
      <ArrowRight className="mt-0.75 text-muted" />
      {obstacle || isAlreadySo || !isOn ? (
        <p className="flex gap-1.5 text-muted">
          {obstacle ? <Ban className="mt-0.75" /> : isAlreadySo && <Check className="mt-0.75" />}
          {obstacle ?? (isAlreadySo ? 'Already in place' : 'Stays as it is')}
        </p>
      ) : (
        <Entries label="After" entries={after} earlier={before} />
      )}
      {isOn && step.missingPrivileges.length > 0 && (
        <p className="col-span-full flex gap-1.5 pl-6 text-muted text-xs">
          <CircleAlert className="text-medium" /> Needs{' '}
          {listOf(step.missingPrivileges, step.missingPrivileges.length)}
        </p>
      )}
      {showsText && text && (
        <div className="col-span-full py-2 pl-6">
          <CodeBlock label="Its text, in Markdown">{text}</CodeBlock>
        </div>
      )}
    </li>
  );
}

/** With `earlier`, what comes and goes is marked. */
function Entries({
  label,
  entries,
  earlier = entries,
}: {
  label: string;
  entries: string[];
  earlier?: string[];
}): ReactNode {
  const gone = earlier.filter((entry) => !entries.includes(entry));
  // Two labels may share a name, so an addition is told by its place at the end.
  const kept = earlier.length - gone.length;
  return (
    <p className="flex min-w-0 flex-wrap gap-1">
      <span className="sr-only">{label}:</span>
      {entries.length + gone.length === 0 && <span className="text-muted">None</span>}
      {entries.map((entry, index) => (
        <Chip key={index} title={entry} tone={index < kept ? 'neutral' : 'good'}>
          {index >= kept && <Plus aria-label="added" role="img" className="size-3" />}
          <span className="truncate">{entry}</span>
        </Chip>
      ))}
      {gone.map((entry) => (
        <Chip key={entry} title={entry} tone="critical">
          <Minus aria-label="removed" role="img" className="size-3" />
          <del className="truncate">{entry}</del>
        </Chip>
      ))}
    </p>
  );
}
