import type { ReactNode } from 'react';
import { useCatalog } from '@/components/shared/catalog-context';
import { AdvicePanel, useAdvice } from './advice-panel';

export function FindingAdvice({ findingId }: { findingId: string }): ReactNode {
  const { catalogId } = useCatalog();
  const explain = useAdvice(catalogId, { job: 'explain', findingId });
  const triage = useAdvice(catalogId, { job: 'triage', findingId });
  return <AdvicePanel catalogId={catalogId} jobs={[explain, triage]} />;
}
