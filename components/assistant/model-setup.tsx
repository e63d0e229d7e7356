import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Facts, Section } from '@/components/shared/ui/section';
import { Loaded } from '@/components/shared/ui/states';
import { isOnThisMachine } from '@/engine/assistant/model-settings';
import type { ModelView } from '@/server/assistant/stored-model';
import { ModelForm } from './model-form';
import { ViewHeading } from './view-heading';

const JOBS = [
  ['Explain', 'Writes up a finding or a change review as an incident report, marked as model-written.'],
  [
    'Triage',
    "Suggests a severity at most one level higher or lower, and says why. CI checks still use the detector's severity.",
  ],
  [
    'Nominate',
    'Suggests a table and columns to measure for re-identification risk. Lineament writes the query, and vetoes a suggestion that breaks the policy.',
  ],
] as const;

const LIMITS = [
  ['It sees', 'Short names of assets and columns, lineage, types and counts.'],
  ['It does not see', "Cell values, descriptions, tags, SQL or owners' names."],
  ['It cannot', 'Write SQL, give a verdict, raise a finding or approve a fix.'],
] as const;

export function ModelSetup(): ReactNode {
  const { catalogId } = useCatalog();
  const query = useQuery(useTRPC().assistant.model.queryOptions({ catalogId }));
  return (
    <Loaded query={query}>
      {(model) => (
        <div className="space-y-6 p-6 pt-5">
          <ViewHeading
            title={
              model
                ? `This catalog uses ${model.model}`
                : 'No language model is set, and Lineament works without one'
            }
          >
            {model
              ? whereIs(model)
              : 'A language model can explain findings in plain words. The findings themselves always come from the detectors.'}
          </ViewHeading>
          <div className="grid max-w-6xl items-start gap-8 lg:grid-cols-2">
            <ModelForm key={JSON.stringify(model)} model={model} />
            <div className="space-y-6">
              <Section title="What it does">
                <Facts facts={JOBS} />
              </Section>
              <Section title="Its limits">
                <Facts
                  facts={[...LIMITS, ['DataHub', model?.hasDataHubTools && model.usesTools && DATAHUB_TOOLS]]}
                />
              </Section>
            </div>
          </div>
        </div>
      )}
    </Loaded>
  );
}

const DATAHUB_TOOLS =
  "In triage it may also call the read tools of DataHub's MCP server, whose answers hold descriptions, tags, owners and documents.";

function whereIs(model: ModelView): string {
  const { host } = new URL(model.url);
  const place = isOnThisMachine(model)
    ? `Its server is on this machine, at ${host}.`
    : `Names of assets and columns leave this machine: they are sent to ${host}.`;
  const origin = model.isInherited ? " It is the console's default model, set by environment variables." : '';
  return `${place}${origin} It is asked only when someone presses Explain, Triage or Nominate.`;
}
