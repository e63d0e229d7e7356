import { unique } from '@/engine/base/collections';
import { SEVERITIES } from '@/engine/base/severity';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import type { Finding } from '@/engine/findings/finding';
import { findingMarkdown } from '@/engine/findings/finding-markdown';
import { type Assessment, threatModel } from '@/engine/risk/warehouse/threat-model';
import type { Fact } from '@/engine/writeback/change';
import { isMlEntity } from '@/engine/writeback/entity-types';
import { newTag } from './personal-label';
import type { Proposal, Target } from './proposal';
import { labelStep, type Step } from './step';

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
const MAX_RELATED_ASSETS = 50;

/** Where the catalog itself can be fixed, recording is left unticked: the incident would close at once. */
export function recordSteps(proposal: Proposal, context: PlanContext): Step[] {
  const { fix, home, origin, alsoMarks = [], warning, quasiIdentifiers } = proposal;
  const { finding, url, assessment } = context;
  const { title } = finding;
  const text = `${findingMarkdown(finding, context.assets).join('\n')}\n\n[Open in Lineament](${url})\n`;
  const body = finding.measurable
    ? {
        title: `Threat model: ${title}`,
        text: [...threatModel(finding.measurable.columns, assessment), text].join('\n'),
      }
    : { title, text };
  const step = (fact: Fact, more: Partial<Step> = {}, lapses = false, at = home): Step => ({
    ...{ target: at, role: 'record', isTicked: fix === null, needs: null, group: null },
    change: { fact, want: true, subject: at?.title ?? title, ...(lapses && { lapses }) },
    ...more,
  });

  const related = unique([home, ...finding.affected].flatMap((place) => place?.asset ?? []))
    .filter((urn) => /^urn:li:(dataset|chart|dashboard|dataJob|mlModel):/.test(urn))
    .filter((urn) => context.assets.get(urn)?.presence === 'live')
    .slice(0, MAX_RELATED_ASSETS);
  const document = step(
    { kind: 'document', entity: context.documentUrn, ...body, assets: related },
    { target: null, isTicked: fix === null && (home === null || quasiIdentifiers !== undefined) },
  );
  if (!home) return [document];

  const entity = home.asset;
  const priority = SEVERITIES.indexOf(finding.severity);
  const signsOn = (at: Target): Step[] => {
    const { entity: property, name } = FINDINGS_PROPERTY;
    const tag = warning && labelStep(at, newTag(warning.name), true, warning.definition);
    const value = `${finding.detector}:${finding.id}`;
    const needs = { ...FINDINGS_PROPERTY, ...(isMlEntity(at.asset) && { allowsMl: true }) };
    return [
      ...(tag ? [step(tag.change.fact, { needs: tag.needs }, true, at)] : []),
      step({ kind: 'property', entity: at.asset, property, name, value }, { needs }, true, at),
      // DataHub tells links apart by their text too, so it holds nothing that changes between scans.
      step(
        { kind: 'link', entity: at.asset, url, text: `Lineament finding: ${finding.detector}` },
        {},
        false,
        at,
      ),
    ];
  };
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
        fallback: origin,
        ...(assessment?.risk.verdict === 'clear' && { isTicked: false }),
      },
      true,
    ),
    ...[home, ...alsoMarks].flatMap(signsOn),
    document,
  ];
}
