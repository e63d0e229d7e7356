import type { ReactNode } from 'react';
import { useCatalog } from '@/components/shared/catalog-context';
import { AdvicePanel, useAdviser } from './advice-panel';

export function FindingAdvice({ findingId }: { findingId: string }): ReactNode {
  const { catalogId } = useCatalog();
  const explain = useAdviser(catalogId, { job: 'explain', findingId });
  const triage = useAdviser(catalogId, { job: 'triage', findingId });
  return <AdvicePanel catalogId={catalogId} advisers={[explain, triage]} />;
}
