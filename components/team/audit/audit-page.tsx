'use client';

import type { ReactNode } from 'react';
import { useCatalog } from '@/components/shared/catalog-context';
import { Trail } from './trail';

export function AuditPage(): ReactNode {
  return <Trail catalogId={useCatalog().catalogId} title="Audit trail" />;
}
