import { count, truncate } from '@/engine/base/prose';
import { code, escapeMarkdown, oneLine } from '@/engine/base/untrusted-text';
import { wordsOf } from '@/engine/base/words';
import type { ChangeReview } from '@/engine/change/review';
import { describeTerm } from '@/engine/change/wording';
import { type BuildResult, describeBuild } from './build-result';
import type { FixPlan, Leftover } from './plan';
import type { Override } from './refusal';
import { cappedList, forWhom, whereIs } from './wording';

/** A fix, with everything that its commit and its pull request tell. */
export interface BuiltFix {
  review: Pick<ChangeReview, 'summary' | 'coverage'>;
  plan: FixPlan;
  build: BuildResult;
  override: Override | null;
}

const MAX_BODY_LENGTH = 60_000;

/** "Rename collateral.haircut_pct to haircut_percent". */
export function subjectLineOf({ title }: FixPlan): string {
  const imperative = title.replace(/^Dropping/, 'Drop').replace(/^(Renam|Retyp)ing/, '$1e');
  return truncate(oneLine(imperative), 200);
}

export function branchNameOf(plan: FixPlan): string {
  const words = wordsOf(subjectLineOf(plan)).filter((word) => /^\w+$/.test(word));
  return `lineament/${words.join('-').slice(0, 80)}`;
}

export function commitMessageOf({ plan, build, override }: BuiltFix): string {
  const paragraphs = [
    [subjectLineOf(plan)],
    [describeBuild(build), ...plan.notes],
    plan.leftovers.map(({ name, owners, reason }) => `Left ${forWhom(owners)}: ${name}. ${reason}`),
    override
      ? [
          ...override.blindSpots.map(({ reason }) => `Blind-Spot: ${reason}`),
          `Overridden-By: ${override.by}`,
          `Override-Reason: ${override.reason}`,
        ]
      : [],
  ];
  return `${paragraphs.flatMap((lines) => lines.map(oneLine).join('\n') || []).join('\n\n')}\n`;
}

export function pullRequestBodyOf({ review, plan, build, override }: BuiltFix): string {
  const say = escapeMarkdown;
  const listed = ({ name, path, line, owners, reason }: Leftover): string =>
    `**${say(name)}**${path ? ` (${code(whereIs({ path, line }) ?? path)})` : ''}, ${say(forWhom(owners))}. ${say(reason)}`;
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [`### ${title}`, cappedList(lines)] : [];
  const { terms, accepted } = review.coverage;

  const blocks = [
    `**${build.status === 'verified' ? 'Verified' : 'Not verified'}.** ${say(describeBuild(build))}`,
    ...(override
      ? [
          `> [!WARNING]\n> Written despite ${count(override.blindSpots.length, 'blind spot')}, so it may be incomplete. ` +
            `Overridden by ${say(override.by)}: ${say(override.reason)}`,
          cappedList(override.blindSpots.map(({ reason, remedy }) => say(`${reason} ${remedy}`))),
        ]
      : []),
    `Without these edits: ${say(review.summary)}`,
    ...section(
      'Edits',
      plan.edits.map(({ path, purpose }) => `${code(path)}: ${say(purpose)}`),
    ),
    ...section(
      'Still to be done by hand',
      plan.leftovers.filter(({ kind }) => kind !== 'unconfirmed').map(listed),
    ),
    ...section(
      'To be confirmed by their owners',
      plan.leftovers.filter(({ kind }) => kind === 'unconfirmed').map(listed),
    ),
    ...section('Before merging', plan.notes.map(say)),
    ...section('How it was checked', [
      `${code(build.command)}${build.dbtVersion ? say(`, with dbt ${build.dbtVersion}`) : ''}, in a scratch copy.`,
      ...(build.standIn
        ? [`The view ${code(build.standIn)} stood in for the source, with the change applied.`]
        : []),
      `Coverage: ${say(terms.map(describeTerm).join('; '))}.`,
      ...accepted.map(({ reason, acceptedBecause, until }) =>
        say(`${reason} Accepted until ${until}: ${acceptedBecause}`),
      ),
    ]),
  ];
  return truncate(`${blocks.join('\n\n')}\n`, MAX_BODY_LENGTH);
}
