'use client';

import { useQuery } from '@tanstack/react-query';
import { useParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { NotFoundPage } from '@/components/shared/fallback-pages';
import { Loaded } from '@/components/shared/ui/states';
import { useMay } from '@/components/shared/use-session';
import { truncate } from '@/engine/base/prose';
import { TEAM_TRAIL } from '@/engine/reports/audit-labels';
import { Trail } from './trail';

const MAX_NAME_LENGTH = 24;

/** The trail of the team, or of a removed catalog. Only an admin has these. */
export function OtherTrailPage(): ReactNode {
  const { trailId } = useParams<{ trailId: string }>();
  const isAdmin = useMay('administer');
  const removed = useQuery(useTRPC().catalogs.removed.queryOptions(undefined, { enabled: isAdmin }));
  if (!isAdmin) return <NotFoundPage />;
  if (trailId === TEAM_TRAIL) return <Trail catalogId={trailId} title="Audit trail of the team" />;
  return (
    <Loaded query={removed}>
      {(catalogs) => {
        const catalog = catalogs.find(({ id }) => id === trailId);
        if (!catalog) return <NotFoundPage />;
        return <Trail catalogId={trailId} title={`${truncate(catalog.name, MAX_NAME_LENGTH)} (removed)`} />;
      }}
    </Loaded>
  );
}
