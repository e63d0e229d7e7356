import { groupBy, isPresent } from '@/engine/base/collections';
import { digestOf } from '@/engine/base/digest';
import type { Severity } from '@/engine/base/severity';
import { placeKey } from '@/engine/catalog/place';
import { indexByUrn } from '@/engine/catalog/place-name';
import type { FixKind, LabelChoice, OwnerCandidate, ProposalFile } from '@/engine/findings/fix';
import { type Assessment, versionOf } from '@/engine/risk/warehouse/threat-model';
import { type Choices, planOf } from '@/engine/writeback/proposals/plan';
import type { PreviewedStep } from '@/engine/writeback/proposals/preview';
import { describeProposal, type Proposal } from '@/engine/writeback/proposals/proposal';
import type { PlanContext } from '@/engine/writeback/proposals/record-steps';
import type { Caller } from '@/server/core/caller';
import { requireCatalog } from '@/server/core/catalogs/lock-catalog';
import { assessmentsOf } from '@/server/core/findings/assessments';
import { detailOf, storedProposalOf } from '@/server/core/findings/stored-finding';
import { policyOf } from '@/server/core/policy/catalog-policy';
import type { Finding, Write } from '@/server/platform/db/generated/client';
import { namesOf, previewSteps } from './preview-steps';
import { changeOf } from './start-approval';

export interface ProposalRequest extends Omit<Choices, 'owner'> {
  /** The finding's. */
  id: string;
  /** A user's or a group's URN. */
  owner?: string | null;
}

export interface ProposalPreview<AStep = Omit<PreviewedStep, 'changes'>> {
  id: string;
  detector: string;
  severity: Severity;
  title: string;
  summary: string;
  fix: FixKind;
  /** The finding's latest approval, or 0. An approval names it, and so cannot be made twice. */
  basis: number;
  steps: AStep[];
  groups: { key: string; title: string; isLabelled: boolean }[];
  /** For a fix that assigns owners. */
  owners: {
    picked: LabelChoice | null;
    suggested: OwnerCandidate[];
    alternatives: OwnerCandidate[];
    /** The assets for which nothing suggests one. */
    unexplained: string[];
  } | null;
  files: ProposalFile[];
}

export type FullPreview = ProposalPreview<PreviewedStep>;

/** Sets each finding's proposal against the catalog as it is now, in one batch of reads. Resolved and dismissed ones have none. */
export async function previewInFull(
  caller: Caller,
  catalogId: string,
  requests: readonly ProposalRequest[],
): Promise<FullPreview[]> {
  const { db } = caller;
  const catalog = requireCatalog(await db.catalog.findUnique({ where: { id: catalogId } }));
  const rows = await db.finding.findMany({
    where: { catalogId, id: { in: requests.map(({ id }) => id) }, status: { in: ['open', 'regressed'] } },
    include: { approvals: { orderBy: { id: 'asc' }, select: { id: true, writes: true } } },
  });
  if (rows.length === 0) return [];
  const byId = groupBy(rows, ({ id }) => id);
  const owners = await namesOf(caller, catalogId, requests.map(({ owner }) => owner).filter(isPresent));

  const assessments = await assessmentsOf(db, rows, policyOf(catalog, caller));
  const plans = requests.flatMap(({ id, owner: urn, labels, group }) =>
    (byId.get(id) ?? []).map((row) => {
      const proposal = storedProposalOf(row);
      const choices = { labels, group, owner: urn ? { urn, name: owners.get(urn) ?? urn } : null };
      const writes = row.approvals.flatMap((approval) => approval.writes);
      const context = contextOf(row, writes, assessments.get(row.id) ?? null, caller.consoleUrl);
      const basis = row.approvals.at(-1)?.id ?? 0;
      return { ...describe(row, proposal, choices), basis, steps: planOf(proposal, choices, context) };
    }),
  );
  const allSteps = plans.flatMap(({ steps }) => steps);
  const previewed = await previewSteps(caller, catalogId, allSteps);
  return plans.map((plan) => ({ ...plan, steps: previewed.splice(0, plan.steps.length) }));
}

export function withoutChanges(preview: FullPreview): ProposalPreview {
  return { ...preview, steps: preview.steps.map(({ changes: _, ...step }) => step) };
}

export async function previewProposal(
  caller: Caller,
  { catalogId, ...request }: ProposalRequest & { catalogId: string },
): Promise<ProposalPreview | null> {
  return (await previewInFull(caller, catalogId, [request])).map(withoutChanges)[0] ?? null;
}

function contextOf(
  row: Finding,
  writes: Write[],
  assessment: Assessment | null,
  consoleUrl = '',
): PlanContext {
  const { finding, assets } = detailOf(row);
  const writesOf = (kind: string): Write[] => writes.filter((write) => changeOf(write).fact.kind === kind);
  const urnFor = (kind: string, version: unknown): string =>
    `urn:li:${kind}:lineament-${digestOf(JSON.stringify([row.catalogId, row.id, version])).slice(0, 24)}`;
  const nextUrn = (kind: string): string => urnFor(kind, writesOf(kind).length);
  /** A finding has one incident and one document at a time. Once one is known to be closed, the next is new. */
  const urnOf = (kind: 'incident' | 'document'): string => {
    const last = writesOf(kind).at(-1);
    const isClosed = last && !changeOf(last).want && last.status === 'confirmed';
    return last && !isClosed ? changeOf(last).fact.entity : nextUrn(kind);
  };
  return {
    finding,
    assets: indexByUrn(assets),
    url: `${consoleUrl}/c/${encodeURIComponent(row.catalogId)}/findings/${row.id}`,
    incidentUrn: urnOf('incident'),
    nextIncidentUrn: nextUrn('incident'),
    // A document is never rewritten, so each new measurement or choice of fix gets its own.
    documentUrn: assessment ? urnFor('document', versionOf(assessment)) : urnOf('document'),
    assessment,
  };
}

function describe(row: Finding, proposal: Proposal, choices: Choices): Omit<FullPreview, 'basis' | 'steps'> {
  const { fix: stored, files } = proposal;
  const fix = stored && 'groups' in stored ? { ...stored, kind: choices.labels ?? stored.kind } : stored;
  const picked = choices.owner ?? null;
  return {
    ...{ id: row.id, detector: row.detector, severity: row.severity, files },
    title: detailOf(row).finding.title,
    summary: describeProposal({ ...proposal, fix }, picked),
    owners: fix?.kind === 'owner' ? ownersOf(fix, picked) : null,
    fix: fix?.kind ?? 'record',
    groups: (fix && 'groups' in fix ? fix.groups : []).map(({ root, labelled }) => ({
      key: placeKey(root),
      title: root.title,
      isLabelled: labelled.length > 0,
    })),
  };
}

function ownersOf(
  { assets, suggestions, alternatives }: Extract<Proposal['fix'], { kind: 'owner' }>,
  picked: LabelChoice | null,
): ProposalPreview['owners'] {
  const explained = new Set(suggestions.flatMap((suggestion) => suggestion.assets.map(({ asset }) => asset)));
  return {
    ...{ picked, alternatives },
    suggested: suggestions.map(({ assets: _, ...candidate }) => candidate),
    unexplained: assets.filter(({ asset }) => !explained.has(asset)).map(({ title }) => title),
  };
}
