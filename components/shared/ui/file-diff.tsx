import clsx from 'clsx';
import { type ReactNode, useMemo, useState } from 'react';
import { formatNumber } from '@/engine/base/prose';
import type { FileDiff } from '@/server/fix/get-fix';
import { type DiffRow, rowsOf } from './diff-rows';
import { DisclosureButton } from './disclosure-button';
import { BOX_CLASS } from './section';

const MAX_ROWS = 120;
const LOOKS = {
  ' ': { row: '', mark: '' },
  '-': { row: 'bg-critical-soft', mark: 'bg-critical/20' },
  '+': { row: 'bg-good-soft', mark: 'bg-good/20' },
};

export function FileDiffView({ file: { path, purpose, hunks } }: { file: FileDiff }): ReactNode {
  const [isOpen, setIsOpen] = useState(true);
  const rows = useMemo(() => rowsOf(hunks, MAX_ROWS), [hunks]);
  const tally = (sign: string): string =>
    formatNumber(hunks.flatMap(({ lines }) => lines).filter((line) => line.startsWith(sign)).length);
  return (
    <figure aria-label={path} className={BOX_CLASS}>
      <div className="flex h-9 items-center gap-2 bg-canvas pr-3 pl-2">
        <DisclosureButton isOpen={isOpen} onToggle={setIsOpen} title={purpose}>
          <span className="max-w-full shrink-0 truncate font-medium font-mono text-xs">{path}</span>
          <span className="truncate text-muted">{purpose}</span>
        </DisclosureButton>
        <span className="text-good text-xs tabular-nums">+{tally('+')}</span>
        <span className="text-critical text-xs tabular-nums">−{tally('-')}</span>
      </div>
      {isOpen && (
        <div className="font-mono text-xs leading-5">
          {rows.map((row) => (
            <Row key={row.sign + row.number} {...row} />
          ))}
        </div>
      )}
      {isOpen && rows.length === MAX_ROWS && (
        <p className="px-3 py-1.5 text-muted">Download the patch to see the rest.</p>
      )}
    </figure>
  );
}

function Row({ sign, number, isAfterGap, pieces }: DiffRow): ReactNode {
  const { row, mark } = LOOKS[sign];
  return (
    <div className={clsx('flex', row, isAfterGap && 'border-line-strong border-t border-dashed')}>
      <span className="w-10 shrink-0 select-none text-right text-muted tabular-nums">{number}</span>
      <span className="w-6 shrink-0 select-none text-center">{sign}</span>
      <code className="min-w-0 whitespace-pre-wrap pr-3">
        {pieces.map(({ text, isChanged }, at) => (
          <span key={at} className={isChanged ? mark : undefined}>
            {text}
          </span>
        ))}
      </code>
    </div>
  );
}
