import { findFinding } from '@/engine/assistant/find-finding';
import { indexByUrn } from '@/engine/catalog/place-name';
import { assetsNamedBy } from '@/engine/findings/finding';
import { describeChanges } from '@/engine/writeback/change';
import { planOf } from '@/engine/writeback/proposals/plan';
import { describeProposal, proposalOf } from '@/engine/writeback/proposals/proposal';
import { defineTool } from '../tool';
import { findingId } from './findings';

/** These are settled when a person previews the proposal. */
const UNSETTLED = { url: '', incidentUrn: '', nextIncidentUrn: '', documentUrn: '', assessment: null };

export const draftProposal = defineTool({
  name: 'draft_proposal',
  title: 'Draft a proposal',
  description:
    "What would fix or record a finding: steps for the catalog, and files for a person to review. It is only a draft. Nothing is saved, approved or written, and a person approves it on the finding's page in the console.",
  input: { id: findingId },
  run({ context: { catalog, summarize }, result, roster }, { id }) {
    const finding = findFinding(result, id);
    const proposal = proposalOf(finding, result.fixes.get(finding.id)?.(roster) ?? {}, catalog, summarize);
    const assets = indexByUrn(
      assetsNamedBy(finding)
        .flatMap((urn) => catalog.byUrn.get(urn) ?? [])
        .map(summarize),
    );
    const steps = planOf(proposal, {}, { finding, assets, ...UNSETTLED }).map(
      ({ change, alongside = [], target, role, isTicked }) => ({
        action: describeChanges([change, ...alongside]),
        ...{ asset: target?.asset ?? null, column: target?.column ?? null, role, isRecommended: isTicked },
      }),
    );
    return {
      answer: 'found',
      summary: `${describeProposal(proposal, null)}. This is a draft: nothing has been written.`,
      facts: { findingId: finding.id, status: 'draft' },
      lists: { steps, files: proposal.files },
    };
  },
});
