import { useMutation, useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import { BadgeCheck, CircleAlert, CircleDashed, Hammer, LoaderCircle } from 'lucide-react';
import { type FormEvent, type ReactNode, useState } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { Button } from '@/components/shared/ui/button';
import { CodeBlock } from '@/components/shared/ui/code-block';
import { INPUT_CLASS } from '@/components/shared/ui/field';
import { BOX_CLASS } from '@/components/shared/ui/section';
import { describeBuild } from '@/engine/dbt-fix/build-result';
import type { BuildView } from '@/server/fix/builds';
import type { FixRequest } from '@/server/fix/fix-case';
import type { PlanView } from '@/server/fix/get-fix';
import { PublishControls } from './publish-controls';

const POLL_MS = 1000;
const STATUSES = {
  unbuilt: { label: 'Not built yet', icon: CircleDashed, tint: '', ink: 'text-muted' },
  running: {
    label: 'Building',
    icon: LoaderCircle,
    tint: 'bg-accent-soft',
    ink: 'text-accent motion-safe:animate-spin',
  },
  verified: { label: 'Verified', icon: BadgeCheck, tint: 'bg-good-soft', ink: 'text-good' },
  failed: { label: 'Not verified', icon: CircleAlert, tint: 'bg-critical-soft', ink: 'text-critical' },
};

interface BuildCardProps {
  plan: PlanView;
  request: FixRequest;
  isDemo: boolean;
}

export function BuildCard({ plan, request, isDemo }: BuildCardProps): ReactNode {
  const { fixes } = useTRPC();
  const { catalogId } = request;
  const { key, digest } = plan;
  const { data: latest } = useQuery(
    fixes.latestBuild.queryOptions(
      { catalogId, key, digest },
      { refetchInterval: ({ state }) => state.data?.outcome === null && POLL_MS },
    ),
  );
  const start = useMutation(fixes.build.mutationOptions());
  const [typed, setTyped] = useState<string | null>(null);
  const target = typed ?? latest?.target ?? '';
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    start.mutate({ ...request, digest, target });
  };

  const { status, meaning, problems } = readBuild(latest, isDemo);
  const { label, icon: Icon, tint, ink } = STATUSES[status];
  const outcome = latest?.outcome && 'build' in latest.outcome ? latest.outcome : null;
  return (
    <div className={BOX_CLASS}>
      <div className={clsx('flex flex-wrap items-center gap-x-3 gap-y-2 py-2 pr-2 pl-3', tint)}>
        <div role="status" className="flex min-w-60 flex-1 gap-2.5">
          <Icon className={clsx('mt-0.75', ink)} />
          <div className="min-w-0">
            <p className="font-medium">{label}</p>
            <p className="text-muted">{meaning}</p>
          </div>
        </div>
        {status !== 'running' && (
          <form onSubmit={submit} className="flex items-center gap-2">
            <input
              aria-label="dbt target"
              placeholder="dbt target"
              required
              className={clsx(INPUT_CLASS, 'h-7! w-28!')}
              value={target}
              onChange={(event) => setTyped(event.target.value)}
            />
            <Button
              type="submit"
              needs="approve"
              look={status === 'verified' ? 'plain' : 'primary'}
              disabled={start.isPending}
            >
              <Hammer /> {latest ? 'Build again' : 'Build'}
            </Button>
          </form>
        )}
      </div>
      {problems && (
        <div className="p-2">
          <CodeBlock label="What dbt said">{problems}</CodeBlock>
        </div>
      )}
      {latest && outcome && status === 'verified' && !isDemo && plan.files.length > 0 && (
        <PublishControls
          catalogId={catalogId}
          buildId={latest.id}
          suggestedName={plan.branchName}
          {...outcome}
        />
      )}
    </div>
  );
}

function readBuild(
  latest: BuildView | null | undefined,
  isDemo: boolean,
): { status: keyof typeof STATUSES; meaning: string; problems?: string } {
  if (!latest) {
    const advice = isDemo
      ? "The demo's target is called local."
      : 'Enter a dbt target whose tables are safe to overwrite.';
    return {
      status: 'unbuilt',
      meaning: `dbt builds the change with its fixes, in a temporary copy of the project. ${advice}`,
    };
  }
  const { outcome, target } = latest;
  if (!outcome)
    return {
      status: 'running',
      meaning: `dbt is running on the target ${target}. You can leave this page.`,
    };
  if ('error' in outcome)
    return { status: 'failed', meaning: 'The build could not run.', problems: outcome.error };
  const { build } = outcome;
  return {
    status: build.status,
    meaning: `${describeBuild(build)}${build.standIn ? ' The build used a view with the change applied in place of the source table.' : ''}`,
    problems: build.failures.map(({ name, message }) => `${name}\n${message}`).join('\n\n'),
  };
}
