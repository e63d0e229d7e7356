import clsx from 'clsx';
import { FileUp } from 'lucide-react';
import { type ReactNode, useState } from 'react';

/** A file input that fills its box, so the browser itself handles clicks, keys and drops. */
export function DropZone({
  onFiles,
  children,
}: {
  onFiles(files: File[]): void;
  children: ReactNode;
}): ReactNode {
  const [isOver, setIsOver] = useState(false);
  return (
    <div
      className={clsx(
        'relative flex flex-col items-center justify-center gap-1.5 rounded-lg border border-dashed p-6 text-center hover:bg-hover has-focus-visible:outline-2 has-focus-visible:outline-accent',
        isOver ? 'border-accent bg-accent-soft' : 'border-line-strong',
      )}
    >
      <FileUp className="size-5 text-muted" />
      {children}
      <input
        type="file"
        multiple
        aria-label="Export files"
        className="absolute inset-0 size-full cursor-pointer opacity-0"
        onDragEnter={() => setIsOver(true)}
        onDragLeave={() => setIsOver(false)}
        onDrop={() => setIsOver(false)}
        onChange={({ target }) => {
          if (target.files?.length) onFiles([...target.files]);
          target.value = '';
        }}
      />
    </div>
  );
}
