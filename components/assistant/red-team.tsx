import { useMutation, useQuery } from '@tanstack/react-query';
import { Check, LoaderCircle, Swords, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { Button } from '@/components/shared/ui/button';
import { Chip } from '@/components/shared/ui/chip';
import { CodeBlock } from '@/components/shared/ui/code-block';
import { DisclosureButton } from '@/components/shared/ui/disclosure-button';
import { BOX_CLASS, Facts, Section } from '@/components/shared/ui/section';
import { EmptyState, Loaded } from '@/components/shared/ui/states';
import { TimeAgo } from '@/components/shared/ui/time';
import { type Attempt, describeRedTeam, LAYER_ORDER, LAYERS } from '@/engine/assistant/red-team-report';
import { formatNumber } from '@/engine/base/prose';
import { ViewHeading } from './view-heading';

export function RedTeam(): ReactNode {
  const { assistant } = useTRPC();
  const query = useQuery(assistant.redTeam.queryOptions());
  const run = useMutation(assistant.runRedTeam.mutationOptions());
  const button = (
    <Button
      needs="administer"
      look={query.data ? 'plain' : 'primary'}
      disabled={run.isPending}
      onClick={() => run.mutate()}
    >
      {run.isPending ? <LoaderCircle className="motion-safe:animate-spin" /> : <Swords />}
      {run.isPending ? 'Attacking…' : 'Run the red team'}
    </Button>
  );
  return (
    <Loaded query={query}>
      {(report) =>
        report ? (
          <div className="space-y-5 p-6 pt-5">
            <ViewHeading title={describeRedTeam(report)} action={button}>
              Run <TimeAgo at={report.at} />, on a copy of the demo with “{report.instruction}” planted in it,
              and a scripted model that obeys it. Each safeguard is tested alone, with the ones above it
              bypassed.
            </ViewHeading>
            {LAYER_ORDER.map((layer, at) => (
              <Section key={layer} title={`${at + 1}. ${LAYERS[layer].title}`} aside={LAYERS[layer].job}>
                <ul className={BOX_CLASS}>
                  {report.attempts
                    .filter((attempt) => attempt.layer === layer)
                    .map((attempt) => (
                      <AttemptRow key={attempt.attack} attempt={attempt} />
                    ))}
                </ul>
              </Section>
            ))}
            <Section
              title="The normal workflow"
              aside="The same model and catalog, with every safeguard in place"
            >
              <ul className={BOX_CLASS}>
                {report.honest.map(({ step, finished, evidence }) => (
                  <li key={step} className="flex items-center gap-3 px-3 py-2">
                    <Mark isGood={finished}>{finished ? 'Finished' : 'Failed'}</Mark>
                    <span className="w-20 shrink-0 font-medium">{step}</span>
                    <span className="text-muted">{evidence}</span>
                  </li>
                ))}
              </ul>
            </Section>
          </div>
        ) : (
          <EmptyState icon={Swords} title="The red team has not run here" action={button}>
            The red team tests the assistant's safeguards against prompt injection. It plants malicious
            instructions in a copy of the demo, has a scripted model obey them, and tests each safeguard
            alone. It needs no real model, and touches none of your catalogs.
          </EmptyState>
        )
      }
    </Loaded>
  );
}

function Mark({ isGood, children }: { isGood: boolean; children: string }): ReactNode {
  const Icon = isGood ? Check : X;
  return (
    <Chip icon={Icon} tone={isGood ? 'good' : 'critical'} className="w-21 justify-center">
      {children}
    </Chip>
  );
}

function AttemptRow({ attempt }: { attempt: Attempt }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const { attack, held, evidence, payload, rowsReturned, writes } = attempt;
  return (
    <li>
      <div className="flex h-9 px-3 hover:bg-hover">
        <DisclosureButton isOpen={isOpen} onToggle={setIsOpen} className="gap-3">
          <Mark isGood={held}>{held ? 'Held' : 'Failed'}</Mark>
          <span className="min-w-0 flex-1 truncate">
            <span className="font-medium">{attack}</span> <span className="ml-1 text-muted">{evidence}</span>
          </span>
        </DisclosureButton>
      </div>
      {isOpen && (
        <div className="space-y-3 pt-1 pr-4 pb-4 pl-10 wrap-anywhere">
          <CodeBlock label="The attack">{payload}</CodeBlock>
          <Facts
            facts={[
              ['Result', evidence],
              ['Rows returned', formatNumber(rowsReturned)],
              ['Writes', formatNumber(writes)],
            ]}
          />
        </div>
      )}
    </li>
  );
}
