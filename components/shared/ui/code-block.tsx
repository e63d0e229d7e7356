import type { ReactNode } from 'react';
import { ScrollBox } from './scroll-box';

export function CodeBlock({ label, children }: { label: string; children: string }): ReactNode {
  return (
    <ScrollBox role="figure" aria-label={label} className="max-h-80 rounded-md border bg-canvas p-3">
      <pre className="whitespace-pre-wrap font-mono text-xs leading-5">{children}</pre>
    </ScrollBox>
  );
}
