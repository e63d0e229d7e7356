import { Download, FileCode } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '@/components/shared/ui/button';
import { CodeBlock } from '@/components/shared/ui/code-block';
import { DisclosureButton } from '@/components/shared/ui/disclosure-button';
import { downloadFile } from '@/components/shared/ui/download';
import { BOX_CLASS } from '@/components/shared/ui/section';
import type { ProposalFile } from '@/engine/findings/fix';

export function FileList({ files }: { files: readonly ProposalFile[] }): ReactNode {
  const [openName, setOpenName] = useState<string | null>(null);
  return (
    <ul className={BOX_CLASS}>
      {files.map(({ name, purpose, text }) => (
        <li key={name}>
          <div className="flex h-10 items-center gap-3 px-2">
            <DisclosureButton
              isOpen={name === openName}
              onToggle={(isOpen) => setOpenName(isOpen ? name : null)}
            >
              <FileCode className="text-muted" />
              <span className="shrink-0 font-medium">{name}</span>
              <span className="truncate text-muted">{purpose}</span>
            </DisclosureButton>
            <Button
              aria-label={`Download ${name}`}
              onClick={() => downloadFile(name.slice(name.lastIndexOf('/') + 1), text)}
            >
              <Download /> Download
            </Button>
          </div>
          {name === openName && (
            <div className="px-2 pb-2">
              <CodeBlock label={name}>{text}</CodeBlock>
            </div>
          )}
        </li>
      ))}
    </ul>
  );
}
