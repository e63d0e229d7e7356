'use client';

import { useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { PageBar, PageBody } from '@/components/shared/page';
import { Button } from '@/components/shared/ui/button';
import { Loaded } from '@/components/shared/ui/states';
import { weightOf } from '@/engine/base/severity';
import { RULE_STATES, summarizeRules } from '@/engine/policy/rule-state';
import type { RulesView } from '@/server/core/policy/rules';
import { DeclaredPlaces } from './declared-places';
import { RuleCard } from './rule-card';
import { BLANK_RULE, RuleDialog, type RuleEdit } from './rule-dialog';
import { RuleTemplates } from './rule-templates';

export function RulesPage(): ReactNode {
  const { catalogId } = useCatalog();
  const query = useQuery(useTRPC().rules.list.queryOptions({ catalogId }));
  const [editing, setEditing] = useState<RuleEdit | null>(null);
  const add = (
    <Button look="primary" onClick={() => setEditing({ saved: null, start: BLANK_RULE })}>
      <Plus /> New rule
    </Button>
  );
  return (
    <>
      <PageBar title="Rules" actions={add} />
      <PageBody>
        <Loaded query={query}>{(view) => <Rules view={view} onEdit={setEditing} />}</Loaded>
      </PageBody>
      {editing && <RuleDialog {...editing} onClose={() => setEditing(null)} />}
    </>
  );
}

function Rules({
  view: { rules, declared },
  onEdit,
}: {
  view: RulesView;
  onEdit(edit: RuleEdit): void;
}): ReactNode {
  const worstFirst = rules.toSorted(
    (a, b) =>
      RULE_STATES.indexOf(a.state) - RULE_STATES.indexOf(b.state) ||
      weightOf(b.rule.severity) - weightOf(a.rule.severity),
  );
  return (
    <div className="mx-auto max-w-5xl space-y-6 p-6">
      <div className="space-y-1.5">
        <h2 className="font-semibold text-xl tracking-tight">
          {rules.length > 0 ? summarizeRules(rules) : 'Say where your data may go.'}
        </h2>
        <p className="text-muted">
          Lineament follows the data of each rule through renames, expressions and filters, into reports and
          models. It reads no rows.
        </p>
      </div>
      {rules.length > 0 && (
        <div className="space-y-3">
          {worstFirst.map((one) => (
            <RuleCard key={one.name} view={one} onEdit={() => onEdit({ saved: one.rule, start: one.rule })} />
          ))}
        </div>
      )}
      <RuleTemplates
        taken={rules.map(({ name }) => name)}
        onPick={(start) => onEdit({ saved: null, start })}
      />
      <DeclaredPlaces declared={declared} />
    </div>
  );
}
