import { Printer } from 'lucide-react';
import type { ReactNode } from 'react';
import { VerdictChip } from '@/components/shared/risk-chip';
import { Button } from '@/components/shared/ui/button';
import type { Tone } from '@/components/shared/ui/chip';
import { Notice } from '@/components/shared/ui/notice';
import { formatDay } from '@/components/shared/ui/time';
import type { Measurement } from '@/engine/risk/measure';
import { explanationOf, headlineOf, warningsOf } from '@/engine/risk/wording';

interface VerdictHeaderProps {
  result: Measurement;
  fileName: string;
  readingNotes: readonly string[];
}

export function VerdictHeader({ result, fileName, readingNotes }: VerdictHeaderProps): ReactNode {
  const notes = [...readingNotes, ...result.notes];
  return (
    <div className="space-y-3">
      <p className="hidden border-b pb-2 text-muted print:block">
        Re-identification risk of {fileName}, measured by Lineament on {formatDay(new Date().toISOString())}.
        Columns: {result.columns.join(', ')}.{result.person && ` People are counted by ${result.person}.`}
      </p>
      <div className="flex items-start justify-between gap-x-6 gap-y-3 max-md:flex-wrap">
        <div role="status" aria-label="Verdict" className="min-w-0">
          <VerdictChip verdict={result.verdict} stillHolds={result.stillHolds} />
          <h2 className="mt-1.5 font-semibold text-2xl tracking-tight">{headlineOf(result)}</h2>
          <p className="mt-1 text-muted">{explanationOf(result)}</p>
        </div>
        <Button className="print:hidden" onClick={() => window.print()}>
          <Printer /> Print report
        </Button>
      </div>
      <Notices tone="medium" lines={warningsOf(result)} />
      <Notices tone="neutral" lines={notes} />
    </div>
  );
}

export function Notices({ tone, lines }: { tone: Tone; lines: readonly string[] }): ReactNode {
  if (lines.length === 0) return null;
  return (
    <Notice tone={tone}>
      {lines.map((line) => (
        <p key={line}>{line}</p>
      ))}
    </Notice>
  );
}
