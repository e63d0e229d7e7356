import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/shared/ui/button';
import { useCopy } from '@/components/shared/ui/copy-button';
import { Dialog } from '@/components/shared/ui/dialog';
import { INPUT_CLASS } from '@/components/shared/ui/field';
import { formatTime } from '@/components/shared/ui/time';
import type { OneTimeLink } from '@/server/auth/invitations';
import { describeLink } from './describe-link';

interface OneTimeSecretProps {
  title: string;
  description: string;
  noun: 'link' | 'token';
  secret: string;
  onClose(): void;
}

export function OneTimeSecret({ noun, secret, description, ...dialog }: OneTimeSecretProps): ReactNode {
  const copy = useCopy();
  return (
    <Dialog holdsWork {...dialog} description={`${description} Copy it now: it cannot be shown again.`}>
      <input
        readOnly
        aria-label={`The ${noun}`}
        value={secret}
        onFocus={({ target }) => target.select()}
        className={`${INPUT_CLASS} font-mono text-xs`}
      />
      <div className="mt-5 flex justify-end gap-2">
        <Button look="ghost" onClick={dialog.onClose}>
          Done
        </Button>
        <Button look="primary" onClick={() => copy(secret, `the ${noun}`)}>
          <Copy /> Copy the {noun}
        </Button>
      </div>
    </Dialog>
  );
}

export function LinkDialog({
  link,
  email,
  onClose,
}: {
  link: OneTimeLink & { isMailQueued?: boolean };
  email: string;
  onClose(): void;
}): ReactNode {
  return (
    <OneTimeSecret
      noun="link"
      {...describeLink(email, formatTime(link.expiresAt), link.isMailQueued)}
      secret={link.url}
      onClose={onClose}
    />
  );
}
