import { useInfiniteQuery } from '@tanstack/react-query';
import Link from 'next/link';
import { type ReactNode, useContext, useState } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { CatalogContext } from '@/components/shared/catalog-context';
import { Chip, type Tone } from '@/components/shared/ui/chip';
import { CodeBlock } from '@/components/shared/ui/code-block';
import { DisclosureButton } from '@/components/shared/ui/disclosure-button';
import { BOX_CLASS, Facts } from '@/components/shared/ui/section';
import { Loaded, ShowMore } from '@/components/shared/ui/states';
import { formatTime } from '@/components/shared/ui/time';
import { formatNumber } from '@/engine/base/prose';
import { auditLabel, TEAM_TRAIL } from '@/engine/reports/audit-labels';
import type { AuditLine } from '@/server/core/audit/query-audit';

const TONES: Partial<Record<AuditLine['action'], Tone>> = {
  approved: 'accent',
  undone: 'accent',
  confirmed: 'good',
  failed: 'critical',
  verified: 'good',
  ineffective: 'medium',
  regressed: 'critical',
  'scan-failed': 'critical',
  policy: 'medium',
  connection: 'medium',
  access: 'medium',
  removed: 'high',
  measured: 'accent',
  unmeasured: 'critical',
  overridden: 'high',
  automation: 'medium',
};

export function AuditRow({ line }: { line: AuditLine }): ReactNode {
  // A removed catalog has no pages to link to.
  const routes = useContext(CatalogContext)?.routes;
  const [isOpen, setIsOpen] = useState(false);
  const { at, actor, action, summary, reason, policyVersion, findingId, approvalId, writes, receipt } = line;
  const tone = writes === 'failed' ? 'critical' : (TONES[action] ?? 'neutral');
  const policy = policyVersion === 0 ? "Version 0, the console's own" : `Version ${policyVersion}`;
  const link = findingId && routes && (
    <Link href={routes.finding(findingId)} prefetch={false} className="underline">
      {findingId}
    </Link>
  );
  return (
    <li className="border-b last:border-0">
      <div className="flex min-h-10 px-5 hover:bg-hover">
        <DisclosureButton
          isOpen={isOpen}
          onToggle={setIsOpen}
          className="gap-x-3 max-md:flex-wrap max-md:py-2"
        >
          <time dateTime={at} className="w-40 shrink-0 text-muted tabular-nums">
            {formatTime(at)}
          </time>
          <Chip tone={tone} className="w-24 justify-center">
            {auditLabel(action, writes)}
          </Chip>
          <span className="min-w-0 flex-1 max-md:basis-full md:truncate">
            <span className="font-medium">{summary}</span> <span className="ml-1 text-muted">{reason}</span>
          </span>
          <span className="shrink-0 text-muted">{actor}</span>
        </DisclosureButton>
      </div>
      {isOpen && (
        <div className="space-y-3 py-3 pr-5 pl-11.5">
          <Facts
            facts={[
              ['What', summary],
              ['Who', actor],
              ['When', at],
              ['Why', reason],
              ['Policy', line.catalogId !== TEAM_TRAIL && policy],
              ['Finding', link ?? findingId],
              ['Entry', formatNumber(line.position)],
              [
                'Hash',
                <code key="hash" className="wrap-anywhere text-xs">
                  {line.hash}
                </code>,
              ],
            ]}
          />
          {approvalId && writes && <Receipts catalogId={line.catalogId} approvalId={approvalId} />}
          {receipt !== null && <CodeBlock label="Receipt">{JSON.stringify(receipt, null, 2)}</CodeBlock>}
        </div>
      )}
    </li>
  );
}

function Receipts({ catalogId, approvalId }: { catalogId: string; approvalId: number }): ReactNode {
  const query = useInfiniteQuery(
    useTRPC().audit.list.infiniteQueryOptions(
      { catalogId, approvalId },
      { getNextPageParam: (page) => page.nextCursor },
    ),
  );
  return (
    <Loaded query={query}>
      {({ pages }) => (
        <>
          <ul aria-label="Its writes" className={BOX_CLASS} hidden={!pages[0]?.lines.length}>
            {pages
              .flatMap(({ lines }) => lines)
              .map((line) => (
                <AuditRow key={line.id} line={line} />
              ))}
          </ul>
          <ShowMore query={query} />
        </>
      )}
    </Loaded>
  );
}
