'use client';

import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { PageBar, PageBody } from '@/components/shared/page';
import { Segmented } from '@/components/shared/ui/segmented';
import { ModelSetup } from './model-setup';
import { Nominations } from './nominations';
import { ReceiptList } from './receipt-list';
import { RedTeam } from './red-team';

const VIEWS = {
  model: { label: 'Model', View: ModelSetup },
  nominations: { label: 'Nominations', View: Nominations },
  receipts: { label: 'Receipts', View: ReceiptList },
  'red-team': { label: 'Red team', View: RedTeam },
};
const NAMES = Object.keys(VIEWS) as (keyof typeof VIEWS)[];

export function AssistantPage(): ReactNode {
  const [view, setView] = useQueryState('view', parseAsStringLiteral(NAMES).withDefault('model'));
  const { View } = VIEWS[view];
  return (
    <>
      <PageBar title="Assistant">
        <Segmented
          label="View"
          options={NAMES.map((value) => ({ value, label: VIEWS[value].label }))}
          value={view}
          onChange={setView}
        />
      </PageBar>
      <PageBody>
        <View />
      </PageBody>
    </>
  );
}
