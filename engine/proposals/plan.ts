import type { AssetSummary } from '@/engine/catalog/asset-summary';
import { placeKey } from '@/engine/catalog/place';
import type { Finding } from '@/engine/findings/finding';
import { SEVERITIES } from '@/engine/findings/severity';
import { findingMarkdown } from '@/engine/reports/finding-markdown';
import { groupBy, unique, uniqueBy } from '@/engine/util/collections';
import { type Assessment, threatModel } from '@/engine/warehouse/threat-model';
import { type Change, type Fact, isTag } from '@/engine/writeback/change';
import type { CatalogFix, LabelChoice, LabelGroup } from './fix';
import { newTag } from './personal-label';
import type { Proposal, Target } from './proposal';

/** One line of a proposal, which the analyst can tick or untick. */
export interface Step {
  /** Its entity and path are the target's own, until a preview has seen where the write can go. */
  change: Change;
  /** More changes to the same spot, which go with it. */
  alongside?: Change[];
  /** Where an incident goes if its own has been resolved. */
  nextEntity?: string;
  target: Target | null;
  role: 'fix' | 'record';
  isTicked: boolean;
  /** The tag or property that must exist first. */
  needs: Fact | null;
  /** The place key of its label group's root, or its owner's URN. */
  group: string | null;
}

export interface Choices {
  /** One owner for all the assets, in place of what each one's evidence suggests. */
  owner?: LabelChoice | null;
  /** Labels that disagree can be removed or spread, and a label that proves wrong can be removed. */
  labels?: 'label' | 'unlabel' | null;
  /** Keeps only this label group. */
  group?: string | null;
}

export interface PlanContext {
  finding: Finding;
  assets: ReadonlyMap<string, AssetSummary>;
  /** The finding's page in the console. */
  url: string;
  incidentUrn: string;
  /** For a new incident, should a person have resolved that one. */
  nextIncidentUrn: string;
  documentUrn: string;
  /** For a finding that can be measured, once it has been. */
  assessment: Assessment | null;
}

const FINDINGS_PROPERTY = {
  kind: 'property-definition',
  entity: 'urn:li:structuredProperty:lineament.findings',
  name: 'Lineament findings',
  text: 'The open findings that were recorded on this asset, each as its detector and id.',
} as const satisfies Fact;
const RISK_PROPERTY = {
  kind: 'property-definition',
  entity: 'urn:li:structuredProperty:lineament.reidentificationRisk',
  name: 'Re-identification risk',
  text: 'Each verdict that was measured for this table, with its smallest group and its day.',
} as const satisfies Fact;
const QUASI_IDENTIFIER = {
  name: 'Quasi-identifier',
  definition: 'Singles people out together with other columns of its table.',
};
const MOST_RELATED_ASSETS = 50;
const PERSONAL_TAG = 'Holds personal data.';

export function planOf(proposal: Proposal, choices: Choices, context: PlanContext): Step[] {
  return [...(proposal.fix ? fixSteps(proposal.fix, choices) : []), ...recordSteps(proposal, context)];
}

function fixSteps(fix: CatalogFix<Target, Target>, choices: Choices): Step[] {
  const step = (target: Target, fact: Fact): Step => ({
    ...{ target, role: 'fix', isTicked: true, needs: null, group: null },
    change: { fact, want: true, subject: target.title },
  });
  switch (fix.kind) {
    case 'owner': {
      const assignments = choices.owner ? [{ ...choices.owner, assets: fix.assets }] : fix.suggestions;
      return assignments.flatMap(({ urn: owner, name, assets }) =>
        assets.map((at) => ({
          ...step(at, { kind: 'owner', entity: at.asset, aliases: at.aliases, owner, name }),
          group: owner,
        })),
      );
    }
    case 'deprecate': {
      const shared = {
        kind: 'deprecation',
        note: fix.note,
        replacement: fix.replacement.asset,
        replacementAliases: fix.replacement.aliases,
      } as const;
      return fix.assets.map((at) => step(at, { ...shared, entity: at.asset, aliases: at.aliases }));
    }
    default: {
      const steps = fix.groups
        .flatMap((group) => labelSteps(group, (choices.labels ?? fix.kind) === 'label'))
        .filter(({ group }) => (choices.group ?? group) === group);
      // A union's column lies in the groups of several roots.
      return uniqueBy(steps, ({ change }) => JSON.stringify(change.fact));
    }
  }
}

function labelSteps({ root, label, unlabelled, labelled }: LabelGroup<Target>, want: boolean): Step[] {
  const pairs = want ? unlabelled.map((column) => ({ column, label })) : labelled;
  // A column with two such labels loses both in one step, so that its preview shows what is really left.
  return [...groupBy(pairs, ({ column }) => placeKey(column)).values()].flatMap((own): Step[] => {
    const [first, ...others] = own.map((pair) => labelStep(pair.column, pair.label, want, PERSONAL_TAG));
    const alongside = others.map(({ change }) => change);
    return first ? [{ ...first, alongside, role: 'fix', isTicked: true, group: placeKey(root) }] : [];
  });
}

function labelStep(
  target: Target,
  { urn, name }: LabelChoice,
  want: boolean,
  definition: string,
): Pick<Step, 'change' | 'target' | 'needs'> {
  const { asset: entity, aliases, path, title } = target;
  return {
    target,
    change: { fact: { kind: 'label', entity, path, aliases, label: urn, name }, want, subject: title },
    needs: want && isTag(urn) ? { kind: 'tag-definition', entity: urn, name, text: definition } : null,
  };
}

/** Where the catalog itself can be mended, recording is left unticked: the incident would close at once. */
function recordSteps({ fix, home, warning, quasiIdentifiers }: Proposal, context: PlanContext): Step[] {
  const { finding, url, assessment } = context;
  const { title } = finding;
  const text = `${findingMarkdown(finding, context.assets).join('\n')}\n\n[Open in Lineament](${url})\n`;
  const body = finding.measurable
    ? {
        title: `Threat model: ${title}`,
        text: [...threatModel(finding.measurable.columns, assessment), text].join('\n'),
      }
    : { title, text };
  const step = (fact: Fact, more: Partial<Step> = {}, lapses = false): Step => ({
    ...{ target: home, role: 'record', isTicked: fix === null, needs: null, group: null },
    change: { fact, want: true, subject: home?.title ?? title, ...(lapses && { lapses }) },
    ...more,
  });

  const related = unique([home, ...finding.affected].flatMap((place) => place?.asset ?? []))
    .filter((urn) => /^urn:li:(dataset|chart|dashboard|dataJob|mlModel):/.test(urn))
    .filter((urn) => context.assets.get(urn)?.presence === 'live')
    .slice(0, MOST_RELATED_ASSETS);
  const document = step(
    { kind: 'document', entity: context.documentUrn, ...body, assets: related },
    { target: null, isTicked: fix === null && (home === null || quasiIdentifiers !== undefined) },
  );
  if (!home) return [document];

  const entity = home.asset;
  const priority = SEVERITIES.indexOf(finding.severity);
  const { entity: property, name } = FINDINGS_PROPERTY;
  const tag = warning && labelStep(home, newTag(warning.name), true, warning.definition);
  const marks = (quasiIdentifiers ?? []).map((column) =>
    labelStep(column, newTag(QUASI_IDENTIFIER.name), true, QUASI_IDENTIFIER.definition),
  );
  const verdict =
    assessment && `${assessment.risk.verdict}, smallest group ${assessment.risk.minK}, ${assessment.day}`;
  return [
    ...marks.map((mark) => step(mark.change.fact, mark)),
    ...(verdict
      ? [
          step(
            {
              kind: 'property',
              entity,
              property: RISK_PROPERTY.entity,
              name: RISK_PROPERTY.name,
              value: verdict,
            },
            { needs: RISK_PROPERTY },
          ),
        ]
      : []),
    // A table that measures clear is worth a record, and no alarm.
    step(
      { kind: 'incident', entity: context.incidentUrn, asset: entity, title, text, priority },
      {
        nextEntity: context.nextIncidentUrn,
        ...(assessment?.risk.verdict === 'clear' && { isTicked: false }),
      },
      true,
    ),
    ...(tag ? [step(tag.change.fact, { needs: tag.needs }, true)] : []),
    step(
      { kind: 'property', entity, property, name, value: `${finding.detector}:${finding.id}` },
      { needs: FINDINGS_PROPERTY },
      true,
    ),
    // DataHub tells links apart by their text too, so it holds nothing that changes between scans.
    step({ kind: 'link', entity, url, text: `Lineament finding: ${finding.detector}` }),
    document,
  ];
}
