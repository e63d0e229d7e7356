import { Users } from 'lucide-react';
import type { ReactNode } from 'react';
import { CodeBlock } from '@/components/shared/ui/code-block';
import { EmptyState } from '@/components/shared/ui/states';

export function NoSignIn(): ReactNode {
  return (
    <EmptyState icon={Users} title="This console has no sign-in">
      <p>
        It can be opened only from this machine. To share it, with roles and API tokens, put it behind a TLS
        proxy and start it with its public address. It then prints a link for the first admin.
      </p>
      <div className="mt-4 text-left text-ink">
        <CodeBlock label="The command">
          {'export LINEAMENT_PUBLIC_URL=https://lineament.example.com\nlineament serve --host 0.0.0.0'}
        </CodeBlock>
      </div>
    </EmptyState>
  );
}
