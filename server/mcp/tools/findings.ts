import * as z from 'zod';
import { findFinding } from '@/engine/assistant/find-finding';
import { pick } from '@/engine/base/collections';
import { count } from '@/engine/base/prose';
import { isAtLeast, SEVERITIES } from '@/engine/base/severity';
import { resolveAsset } from '@/engine/catalog/graph/resolve-asset';
import { MAX_PATH_LENGTH } from '@/engine/catalog/long-paths';
import { DETECTORS } from '@/engine/detectors';
import { assetsNamedBy, type Finding } from '@/engine/findings/finding';
import { shortenFinding } from '@/engine/findings/shorten-findings';
import { POLICY } from '@/engine/scan/scan';
import { answerOf, defineTool, unreadRecords } from '../tool';

export const findingId = z.string().max(100).describe("A finding's id, from list_findings");

const HEADLINE = ['id', 'detector', 'severity', 'title', 'summary', 'asset', 'columns'] as const;

export const listFindings = defineTool({
  name: 'list_findings',
  title: 'List findings',
  description: `The findings, most urgent first, with what could not be checked and what the policy sets aside. The detectors: ${DETECTORS.map(({ name, description }) => `${name}: ${description}`).join(' ')}`,
  input: {
    detectors: z.array(z.enum(DETECTORS.map(({ name }) => name))).optional(),
    severity: z.enum(SEVERITIES).optional().describe('At or above this'),
    asset: z.string().max(4000).optional().describe('Only those that involve this asset, by URN or name'),
  },
  run(reading, { detectors = [], severity = 'low', asset }) {
    const { context, result } = reading;
    const only = asset === undefined ? null : resolveAsset(context.catalog, asset);
    const isAsked = (detector: string): boolean => detectors.length === 0 || detectors.includes(detector);
    const isWanted = (finding: Finding): boolean =>
      isAsked(finding.detector) &&
      isAtLeast(finding.severity, severity) &&
      (!only || assetsNamedBy(finding).includes(only.urn));

    const findings = result.findings.filter(isWanted).map((finding) => pick(finding, HEADLINE));
    const setAside = result.setAside
      .filter(({ finding }) => isWanted(finding))
      .map(({ finding, reason }) => ({ ...pick(finding, ['id', 'detector', 'severity', 'title']), reason }));
    const notChecked = [
      ...result.notChecked
        .filter(({ detector }) => detector === POLICY || isAsked(detector))
        .filter(({ assets }) => !only || assets.length === 0 || assets.includes(only.urn))
        .map(({ detector, reason, assets }) => ({ detector, reason, assetCount: assets.length })),
      ...(only?.presence === 'absent'
        ? [{ reason: 'Lineage names this asset, but the catalog does not hold it.' }]
        : []),
      ...unreadRecords(reading),
    ];
    const caveats = [
      setAside.length > 0 && `The policy sets ${count(setAside.length, 'more', 'more')} aside.`,
      notChecked.length > 0 && `${count(notChecked.length, 'thing was', 'things were')} not checked.`,
    ];
    return {
      answer: answerOf(findings, notChecked),
      summary: [`${count(findings.length, 'finding')}.`, ...caveats].filter(Boolean).join(' '),
      lists: { findings, notChecked, setAside },
    };
  },
});

export const getFinding = defineTool({
  name: 'get_finding',
  title: 'Get a finding',
  description: `One finding with its proof: paths from upstream to downstream, made only of edges that exist. Also the places that it affects, its evidence and its remedy. A path of over ${MAX_PATH_LENGTH} places comes as its two ends, one after the other, and omittedBefore counts the places between.`,
  input: { id: findingId },
  run({ result }, { id }) {
    const finding = shortenFinding(findFinding(result, id));
    const { summary, proof, affected, evidence } = finding;
    return {
      ...{ answer: 'found', summary },
      facts: { finding: pick(finding, [...HEADLINE, 'remedy', 'rank', 'measurable']) },
      lists: { proof, affected, evidence },
    };
  },
});
