import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { AssetLink } from '@/components/shared/asset-link';
import { Quoted } from '@/components/shared/ui/quoted';
import { BOX_CLASS, Section } from '@/components/shared/ui/section';
import { count, formatNumber, listOf } from '@/engine/base/prose';
import { describeCoverage } from '@/engine/catalog/graph/lineage-coverage';
import { detectorTitle } from '@/engine/detectors/detector-title';
import { byReason } from '@/engine/reports/not-checked';
import type { ScanSummary } from '@/server/core/scans/scan-summary';

export function NotChecked({
  summary: { notChecked, malformed, coverage },
}: {
  summary: ScanSummary;
}): ReactNode {
  return (
    <Section title="Not checked" aside={describeCoverage(coverage)}>
      <div className={BOX_CLASS}>
        {malformed.count > 0 && (
          <Gap
            topic="Source"
            reason={`${count(malformed.count, 'malformed record was', 'malformed records were')} skipped.`}
            more={malformed.count - malformed.examples.length}
          >
            {malformed.examples.map(({ where, reason }, index) => (
              <li key={index} className="col-span-full">
                {where}: {reason}
              </li>
            ))}
          </Gap>
        )}
        {byReason(notChecked).map(({ detectors, ...gap }) => (
          <Gap
            key={gap.reason}
            topic={detectors.length === 1 ? detectorTitle(gap.detector) : count(detectors.length, 'detector')}
            reason={gap.reason}
            more={gap.count - gap.examples.length}
          >
            {detectors.length > 1 && (
              <li className="col-span-full text-muted">{listOf(detectors.map(detectorTitle), Infinity)}.</li>
            )}
            {gap.examples.map((asset) => (
              <li key={asset.urn}>
                <AssetLink asset={asset} />
              </li>
            ))}
          </Gap>
        ))}
        {notChecked.length + malformed.count === 0 && (
          <p className="px-3 py-2.5 text-muted">Every detector ran over every asset.</p>
        )}
      </div>
    </Section>
  );
}

function Gap({
  topic,
  reason,
  more,
  children,
}: {
  topic: string;
  reason: string;
  more: number;
  children: ReactNode;
}): ReactNode {
  return (
    <details className="group/gap">
      <summary className="flex gap-x-2 px-3 py-2.5 max-md:flex-wrap -outline-offset-2 hover:bg-hover">
        <ChevronRight className="mt-0.75 text-muted group-open/gap:rotate-90" />
        <span className="shrink-0 font-medium max-md:basis-4/5 md:w-44">{topic}</span>
        <span className="text-muted">
          <Quoted text={reason} />
        </span>
      </summary>
      <ul className="grid grid-cols-1 md:grid-cols-3 gap-3 px-8 pt-1 pb-3">
        {children}
        {more > 0 && <li className="text-muted">and {formatNumber(more)} more</li>}
      </ul>
    </details>
  );
}
