import type { ReactNode } from 'react';
import { usePolicyEdit } from '@/components/changes/use-policy-edit';
import { usePolicy } from '@/components/policy/use-policy';
import { Button } from '@/components/shared/ui/button';
import { Chip } from '@/components/shared/ui/chip';
import { ErrorNotice } from '@/components/shared/ui/notice';
import { BOX_CLASS, Section } from '@/components/shared/ui/section';
import { useNotify } from '@/components/shared/ui/toast';
import { nameReference } from '@/engine/detectors/ml/name-reference';

/** The labels and pairs in the policy, those that no longer match anything included. */
export function Declarations(): ReactNode {
  const ml = usePolicy()?.ml;
  const notify = useNotify();
  const { apply, isReady, error } = usePolicyEdit(() =>
    notify({ text: 'Removed. The catalog is being scanned again.' }),
  );
  if (!ml || ml.labels.length + ml.pairs.length === 0) return null;
  const rows = [
    ...ml.labels.map((label, at) => ({
      kind: 'Label',
      text: `${nameReference(label.model)} predicts ${nameReference(label.column)}`,
      rest: { labels: ml.labels.toSpliced(at, 1) },
    })),
    ...ml.pairs.map((pair, at) => ({
      kind: 'Pair',
      text: `${nameReference(pair.offline)} is served as ${nameReference(pair.online)}`,
      rest: { pairs: ml.pairs.toSpliced(at, 1) },
    })),
  ];
  return (
    <Section title="Declared in the policy">
      <ErrorNotice error={error} />
      <ul className={BOX_CLASS}>
        {rows.map(({ kind, text, rest }, index) => (
          <li key={index} className="flex items-center gap-3 px-3 py-1.5">
            <Chip className="w-12 justify-center">{kind}</Chip>
            <span className="wrap-anywhere min-w-0 flex-1">{text}</span>
            <Button
              look="ghost"
              needs="approve"
              aria-label={`Remove: ${text}`}
              disabled={!isReady}
              onClick={() => apply(() => ({ ml: { ...ml, ...rest } }), `No longer declared: ${text}`)}
            >
              Remove
            </Button>
          </li>
        ))}
      </ul>
    </Section>
  );
}
