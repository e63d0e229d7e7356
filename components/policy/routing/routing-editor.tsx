import { ArrowUp, Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '@/components/shared/ui/button';
import { BOX_CLASS, Section } from '@/components/shared/ui/section';
import { Table } from '@/components/shared/ui/table';
import type { Policy } from '@/engine/policy/policy';
import type { RoutingRule } from '@/engine/policy/routing-policy';
import { MemberSelect } from './member-select';
import { RuleConditions } from './rule-conditions';

type Routing = Policy['routing'];

const STEP_CLASS =
  'grid grid-cols-1 items-start gap-x-6 gap-y-2 px-4 py-3 lg:grid-cols-[minmax(0,2fr)_minmax(0,3fr)]';

export function RoutingEditor({
  routing,
  onChange,
}: {
  routing: Routing;
  onChange(routing: Routing): void;
}): ReactNode {
  const setRules = (rules: RoutingRule[]): void => onChange({ ...routing, rules });
  const add = (
    <Button onClick={() => setRules([...routing.rules, { to: '' }])}>
      <Plus /> Add a routing rule
    </Button>
  );
  return (
    <Section title="Who gets a new finding" aside={add}>
      <div className={BOX_CLASS}>
        <div className="px-4 py-3">
          <Step title="1. The first rule that matches">
            {routing.rules.length === 0 && 'There is none yet. '}A rule looks at the detector, and at the
            asset where the finding starts. Findings that are there already keep their assignee.
          </Step>
        </div>
        {routing.rules.length > 0 && <RuleTable rules={routing.rules} onChange={setRules} />}
        <div className={STEP_CLASS}>
          <Step title="2. The owner of that asset">
            A member with the owner's email address, or one of the owning group.
          </Step>
          <input
            type="checkbox"
            aria-label="Route to owners"
            className="mt-1 justify-self-start"
            checked={routing.toOwners}
            onChange={({ target }) => onChange({ ...routing, toOwners: target.checked })}
          />
        </div>
        <div className={STEP_CLASS}>
          <Step title="3. Who gets the rest">Whatever no rule and no owner takes.</Step>
          <MemberSelect
            label="Who gets the rest"
            none="Nobody"
            value={routing.fallback}
            onChange={(fallback) => onChange({ ...routing, fallback })}
          />
        </div>
      </div>
    </Section>
  );
}

function Step({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <p className="font-medium">{title}</p>
      <p className="text-muted text-xs leading-4.5">{children}</p>
    </div>
  );
}

function RuleTable({
  rules,
  onChange,
}: {
  rules: RoutingRule[];
  onChange(rules: RoutingRule[]): void;
}): ReactNode {
  return (
    <Table label="Routing rules" header={['If all of these match', 'It goes to', 'Order']}>
      {rules.map((rule, index) => {
        const name = `rule ${index + 1}`;
        const others = rules.toSpliced(index, 1);
        const replace = (edited: RoutingRule): void => onChange(rules.with(index, edited));
        return (
          <tr key={index}>
            <td>
              <RuleConditions rule={rule} name={name} onChange={replace} />
            </td>
            <td className="md:w-2/5">
              <MemberSelect
                label={`Assignee of ${name}`}
                none="Choose a member"
                value={rule.to}
                onChange={(to) => replace({ ...rule, to })}
              />
            </td>
            <td className="w-20 whitespace-nowrap">
              <IconButton
                label={`Move ${name} up`}
                disabled={index === 0}
                onClick={() => onChange(others.toSpliced(index - 1, 0, rule))}
              >
                <ArrowUp />
              </IconButton>
              <IconButton label={`Remove ${name}`} onClick={() => onChange(others)}>
                <Trash2 />
              </IconButton>
            </td>
          </tr>
        );
      })}
    </Table>
  );
}
