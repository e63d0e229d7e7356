import type { ReactNode } from 'react';

export const FILE_TARGET_CLASS = 'relative has-focus-visible:outline-2 has-focus-visible:outline-accent';

/** Fills its parent, which takes `FILE_TARGET_CLASS`, so that the browser itself handles clicks and keys. */
export function FileInput({ label, onFile }: { label: string; onFile(file: File): void }): ReactNode {
  return (
    <input
      type="file"
      aria-label={label}
      title=""
      className="absolute inset-0 size-full cursor-pointer opacity-0 file:cursor-pointer"
      onChange={({ target }) => {
        const [file] = target.files ?? [];
        if (file) onFile(file);
        target.value = '';
      }}
    />
  );
}
