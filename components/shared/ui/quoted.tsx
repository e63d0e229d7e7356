import type { ReactNode } from 'react';

/** Plain text, in which what stands between backticks is set as code. */
export function Quoted({ text }: { text: string }): ReactNode {
  const parts = text.split('`');
  if (parts.length % 2 === 0) return text;
  return parts.map((part, at) =>
    at % 2 === 0 ? (
      part
    ) : (
      <code key={at} className="wrap-anywhere rounded bg-hover px-1 font-mono text-[0.92em] text-ink">
        {part}
      </code>
    ),
  );
}
