import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { ButtonLink } from '@/components/shared/ui/button';
import { Notice } from '@/components/shared/ui/notice';
import { useMay } from '@/components/shared/use-session';
import { count } from '@/engine/base/prose';

/** Points to the policy's suggestions. Finding them takes scans, so keep it off the pages that are always open. */
export function SuggestionNotice({ className }: { className?: string }): ReactNode {
  const { catalogId, routes } = useCatalog();
  const enabled = useMay('approve');
  const { data = [] } = useQuery(useTRPC().policy.suggestions.queryOptions({ catalogId }, { enabled }));
  if (data.length === 0) return null;
  const spared = data.reduce((sum, { dismissed }) => sum + dismissed.length, 0);
  return (
    <div className={className}>
      <Notice action={<ButtonLink href={routes.policy}>See it in the policy</ButtonLink>}>
        {data.length === 1 ? 'An edit' : count(data.length, 'edit')} to the policy would have spared you{' '}
        {count(spared, 'dismissal')}.
      </Notice>
    </div>
  );
}
