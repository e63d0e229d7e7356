import type { ReactNode } from 'react';
import { Notice } from '@/components/shared/ui/notice';
import { shellWord } from '@/engine/base/untrusted-text';
import type { Failure } from './worker/failure';

export function FailureNotice({ failure, fileName }: { failure: Failure; fileName: string }): ReactNode {
  return (
    <Notice tone="critical">
      <p>{failure.message}</p>
      {failure.needsCommandLine && (
        <p className="mt-1">
          You can measure it on the command line. Replace A and B with your column names:
          <code className="mt-1.5 block select-all rounded border bg-surface px-2 py-1 text-xs">
            lineament measure --csv {shellWord(fileName)} --columns A,B
          </code>
        </p>
      )}
    </Notice>
  );
}
