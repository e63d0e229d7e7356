import { unique } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { listOf } from '@/engine/base/prose';
import {
  describeNeed,
  type Need,
  type Privilege,
  toEdit,
  toReplaceAspects,
} from '@/engine/writeback/privileges';
import type { DataHubClient } from './client';
import { ChangeFeed } from './feed/change-feed';
import { askPrivileges, type IsGranted, PROBES } from './granted-privileges';

/** Something that Lineament does with a token, beyond scanning. */
export interface TokenJob {
  name: string;
  status: 'ok' | 'warning' | 'not-checked';
  /** What stands in its way. */
  reason: string | null;
}

type Type = keyof typeof PROBES;

const has = (type: Type, ...anyOf: Need['anyOf']): Need => ({ urn: PROBES[type][1], anyOf });
const edits = (type: Type, ...parts: Privilege[]): Need[] =>
  parts.map((part) => toEdit(PROBES[type][1], part));
const replaces = (type: Type, isNew: boolean): Need => toReplaceAspects(PROBES[type][1], isNew);

const READS: Record<string, Need[]> = {
  'See when data last changed': [has('dataset', 'VIEW_DATASET_OPERATIONS')],
  'Read usage': [has('dataset', 'VIEW_DATASET_USAGE')],
  'Read profiles': [has('dataset', 'VIEW_DATASET_PROFILE')],
};

const WRITES: Record<string, Need[]> = {
  'Label datasets and columns': [
    ...edits('dataset', 'EDIT_ENTITY_TAGS', 'EDIT_ENTITY_GLOSSARY_TERMS'),
    ...edits('dataset', 'EDIT_DATASET_COL_TAGS', 'EDIT_DATASET_COL_GLOSSARY_TERMS'),
    has('tag', 'CREATE_TAGS', 'MANAGE_TAGS'),
  ],
  'Assign owners': edits('dataset', 'EDIT_ENTITY_OWNERS'),
  'Deprecate duplicates': edits('dataset', 'EDIT_DEPRECATION_PRIVILEGE'),
  'Label and assign ML models': edits('mlModel', 'EDIT_ENTITY_TAGS', 'EDIT_ENTITY_OWNERS'),
  'Add links and properties': [
    ...edits('dataset', 'EDIT_ENTITY_DOC_LINKS', 'EDIT_ENTITY_PROPERTIES'),
    has('structuredProperty', 'MANAGE_STRUCTURED_PROPERTIES'),
  ],
  'Publish documents': [has('document', 'MANAGE_DOCUMENTS')],
  'Raise incidents': [replaces('incident', true), ...edits('dataset', 'EDIT_ENTITY_INCIDENTS')],
  'Write contracts': [replaces('assertion', false), replaces('dataContract', false)],
  'Store scans and the policy': [replaces('dataProcessInstance', true), replaces('dataset', false)],
};

/** What this token can do across the whole catalog. */
export async function checkTokenJobs(client: DataHubClient): Promise<TokenJob[]> {
  const isGranted = await askPrivileges(client, Object.values({ ...READS, ...WRITES }).flat());
  const judge = (jobs: Record<string, Need[]>): TokenJob[] =>
    Object.entries(jobs).map(([name, needs]) => ({ name, ...verdictOn(needs, isGranted) }));
  return [...judge(READS), { name: 'Follow changes live', ...(await tryFeed(client)) }, ...judge(WRITES)];
}

function verdictOn(needs: Need[], isGranted: IsGranted): Omit<TokenJob, 'name'> {
  const missing = unique(needs.filter((need) => isGranted(need) === false).map(describeNeed));
  if (missing.length > 0) return { status: 'warning', reason: `Needs ${listOf(missing, missing.length)}.` };
  if (needs.every(isGranted)) return { status: 'ok', reason: null };
  return { status: 'not-checked', reason: 'DataHub did not say.' };
}

/** The feed itself is asked, since it may also be switched off, or hidden by a gateway. */
async function tryFeed(client: DataHubClient): Promise<Omit<TokenJob, 'name'>> {
  try {
    await new ChangeFeed(client).end('versioned');
    return { status: 'ok', reason: null };
  } catch (error) {
    if (!(error instanceof LineamentError)) throw error;
    if (error.code === 'missing-privilege')
      return { status: 'warning', reason: 'Needs Get Metadata Change Log Events.' };
    return { status: error.code === 'not-found' ? 'warning' : 'not-checked', reason: error.message };
  }
}
