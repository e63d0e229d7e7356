import { useQuery } from '@tanstack/react-query';
import { ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { trailRoute } from '@/components/shared/routes';
import { ButtonLink } from '@/components/shared/ui/button';
import { BOX_CLASS, Section } from '@/components/shared/ui/section';
import { formatTime } from '@/components/shared/ui/time';
import { useMay } from '@/components/shared/use-session';

export function RemovedCatalogs(): ReactNode {
  const enabled = useMay('administer');
  const removed = useQuery(useTRPC().catalogs.removed.queryOptions(undefined, { enabled })).data;
  if (!removed?.length) return null;
  return (
    <Section title="Removed catalogs" aside="Only their audit trails are kept">
      <ul aria-label="Removed" className={BOX_CLASS}>
        {removed.map(({ id, name, removedAt, removedBy }) => (
          <li key={id} className="flex items-center gap-3 px-4 py-2">
            <div className="grid min-w-0 flex-1">
              <p className="truncate font-medium">{name}</p>
              <p className="wrap-anywhere text-muted text-xs">
                Removed by {removedBy}, {formatTime(removedAt)}
              </p>
            </div>
            <ButtonLink href={trailRoute(id)} aria-label={`Open the trail of ${name}`}>
              <ScrollText /> Open the trail
            </ButtonLink>
          </li>
        ))}
      </ul>
    </Section>
  );
}
