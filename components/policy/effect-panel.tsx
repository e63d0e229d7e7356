import { keepPreviousData, useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import type { ReactNode } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { SeverityChip } from '@/components/shared/severity-chip';
import { Capped } from '@/components/shared/ui/capped';
import { Notice } from '@/components/shared/ui/notice';
import { Loaded } from '@/components/shared/ui/states';
import { useSettled } from '@/components/shared/ui/use-settled';
import { count, formatNumber, listOf } from '@/engine/base/prose';
import type { Policy } from '@/engine/policy/policy';
import type { EffectList, PolicyEffect } from '@/engine/scan/policy-effect';

const TYPING_MS = 350;
const VERBS = { added: 'adds', removed: 'removes', changed: 'changes' } as const;
const KINDS = Object.keys(VERBS) as (keyof typeof VERBS)[];

/** Runs the detectors with a valid draft, and lists the difference. Findings that are `dismissed` come last. */
export function EffectPanel({
  draft,
  dismissed,
}: {
  draft: Policy;
  dismissed?: ReadonlySet<string>;
}): ReactNode {
  const { catalogId } = useCatalog();
  const settled = useSettled(draft, TYPING_MS);
  const query = useQuery(
    useTRPC().policy.preview.queryOptions(
      { catalogId, draft: settled },
      { placeholderData: keepPreviousData },
    ),
  );
  const isStale = settled !== draft || query.isPlaceholderData;
  return (
    <Loaded query={query}>
      {(effect) => (
        <div aria-busy={isStale} className={clsx('space-y-4', isStale && 'opacity-60')}>
          <p role="status" className="font-semibold text-[15px]">
            {sentenceOf(effect)}
          </p>
          {effect.warnings.map((warning, index) => (
            <Notice key={index} tone="medium">
              {warning}
            </Notice>
          ))}
          {KINDS.map((kind) => (
            <Findings
              key={kind}
              kind={kind}
              list={dismissed ? withDismissedLast(effect[kind], dismissed) : effect[kind]}
            />
          ))}
        </div>
      )}
    </Loaded>
  );
}

function withDismissedLast(list: EffectList, dismissed: ReadonlySet<string>): EffectList {
  const others = list.findings.filter(({ id }) => !dismissed.has(id));
  const known = list.findings.filter(({ id }) => dismissed.has(id));
  return { ...list, findings: [...others, ...known.map((one) => ({ ...one, note: '(already dismissed)' }))] };
}

function sentenceOf(effect: PolicyEffect): string {
  const parts = KINDS.filter((kind) => effect[kind].count > 0).map(
    (kind) => `${VERBS[kind]} ${count(effect[kind].count, 'finding')}`,
  );
  return parts.length > 0 ? `This edit ${listOf(parts)}.` : 'This edit changes no finding.';
}

function Findings({ kind, list }: { kind: string; list: EffectList }): ReactNode {
  if (list.count === 0) return null;
  return (
    <div>
      <h3 className="mb-1.5 font-medium text-muted text-xs first-letter:uppercase">
        {kind}
        {list.count > list.findings.length &&
          `, the first ${list.findings.length} of ${formatNumber(list.count)}`}
      </h3>
      <Capped items={list.findings} max={8}>
        {(shown) => (
          <ul aria-label={`Findings ${kind}`} className="space-y-2">
            {shown.map(({ id, severity, title, note }) => (
              <li key={id} className="flex gap-2">
                <SeverityChip severity={severity} />
                <p className="min-w-0">
                  {title} <span className="text-muted">{note}</span>
                </p>
              </li>
            ))}
          </ul>
        )}
      </Capped>
    </div>
  );
}
