import { count } from '@/engine/base/prose';
import { printable } from '@/engine/base/untrusted-text';
import type { ChangeReview } from '@/engine/change/review';
import { type BuildResult, describeBuild } from '@/engine/dbt-fix/build-result';
import type { FileEdit, Leftover } from '@/engine/dbt-fix/plan';
import type { Override, Refusal } from '@/engine/dbt-fix/refusal';
import { forWhom, whereIs } from '@/engine/dbt-fix/wording';
import type { Branch } from '@/server/fix/branch';

export interface FixReport {
  status: 'verified' | 'failed' | 'unbuilt' | 'refused';
  refusal: Refusal | null;
  override: Override | null;
  edits: Pick<FileEdit, 'path' | 'purpose'>[];
  leftovers: Leftover[];
  notes: string[];
  patch: string | null;
  build: BuildResult | null;
  branch: Branch | null;
  pullRequest: string | null;
}

interface Saved {
  patch?: string;
  decision?: string;
}

export function* fixText(report: FixReport, { summary }: ChangeReview, saved: Saved): Iterable<string> {
  const blocks = report.refusal ? refusalBlocks(report.refusal, saved) : fixBlocks(report, saved);
  const shown = [[summary], ...blocks].filter((lines) => lines.length > 0);
  // A tab is part of the SQL in a patch, and moves nothing that is already on the screen.
  const clean = (line: string): string => line.split('\t').map(printable).join('\t');
  yield `${shown.map((lines) => lines.map(clean).join('\n')).join('\n\n')}\n`;
}

const under = (heading: string, lines: readonly string[]): string[] =>
  lines.length > 0 ? [heading, ...lines.map((line) => `  ${line}`)] : [];

function refusalBlocks({ summary, blindSpots, decision }: Refusal, saved: Saved): string[][] {
  return [
    [`Refused. ${summary}`],
    under(
      'Missing metadata',
      blindSpots.flatMap(({ reason, remedy }) => [reason, `  ${remedy}`]),
    ),
    under('Proposed Decision document for DataHub', [
      decision.title,
      saved.decision
        ? `Written to ${saved.decision}, for \`datahub ingest\`.`
        : '--decision FILE writes it, for `datahub ingest`.',
    ]),
    ['To go ahead regardless, give a reason with --override.'],
  ];
}

function fixBlocks(report: FixReport, saved: Saved): string[][] {
  const { edits, leftovers, notes, patch, build, override, branch, pullRequest } = report;
  const listed = ({ name, path, line, owners, reason }: Leftover): string[] => [
    `${name}${path ? ` (${whereIs({ path, line })})` : ''}, ${forWhom(owners)}`,
    `  ${reason}`,
  ];
  const isUnconfirmed = ({ kind }: Leftover): boolean => kind === 'unconfirmed';
  return [
    override
      ? under(
          `Overridden by ${override.by}: ${override.reason}`,
          override.blindSpots.map(({ reason }) => reason),
        )
      : [],
    edits.length > 0
      ? under(
          `${count(edits.length, 'file')} edited`,
          edits.map(({ path, purpose }) => `${path}  ${purpose}`),
        )
      : ['No file is edited.'],
    patch && !saved.patch && !branch ? patch.trimEnd().split(/\r?\n/) : [],
    under(
      'Still to be done by hand',
      leftovers.filter((leftover) => !isUnconfirmed(leftover)).flatMap(listed),
    ),
    under('To be confirmed by their owners', leftovers.filter(isUnconfirmed).flatMap(listed)),
    under('Before merging', notes),
    [
      build
        ? `${build.status === 'verified' ? 'Verified' : 'Not verified'}. ${describeBuild(build)}`
        : 'Not verified: nothing was built.',
      ...(build?.standIn
        ? [`  The view ${build.standIn} was used in place of the source, with the change applied.`]
        : []),
      ...(build?.failures ?? [])
        .flatMap(({ name, message }) => under(name, message.split('\n')))
        .map((line) => `  ${line}`),
    ],
    [
      ...(saved.patch
        ? [`The patch is in ${saved.patch}. Run \`git apply\` on it in the project's folder.`]
        : []),
      ...(branch ? [`Committed on the branch ${branch.name}.`] : []),
      ...(pullRequest ? [`Pull request: ${pullRequest}`] : []),
    ],
  ];
}
