import { FileJson, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '@/components/shared/ui/button';
import { BOX_CLASS } from '@/components/shared/ui/section';
import { compareText, uniqueBy } from '@/engine/base/collections';
import { DropZone } from './drop-zone';

/** Each choice adds to the files, since they may lie in several folders. One of the same name is replaced. */
export function ChosenFiles({
  files,
  onChange,
}: {
  files: File[];
  onChange(files: File[]): void;
}): ReactNode {
  return (
    <>
      <DropZone onFiles={(added) => onChange(uniqueBy([...added, ...files], ({ name }) => name))}>
        <p className="font-medium">Drop {files.length > 0 && 'more '}files here, or choose them</p>
        <p className="text-muted text-xs">
          DataHub exports, or dbt's manifest.json with catalog.json and sources.json
        </p>
      </DropZone>
      {files.length > 0 && (
        <ul aria-label="Files to import" className={`${BOX_CLASS} max-h-48 overflow-y-auto`}>
          {files
            .toSorted((a, b) => compareText(a.name, b.name))
            .map((file) => (
              <li key={file.name} className="flex items-center gap-2 py-0.5 pr-1 pl-3">
                <FileJson className="text-muted" />
                <span className="flex-1 truncate">{file.name}</span>
                <IconButton
                  label={`Leave out ${file.name}`}
                  onClick={() => onChange(files.filter((other) => other !== file))}
                >
                  <X />
                </IconButton>
              </li>
            ))}
        </ul>
      )}
    </>
  );
}
