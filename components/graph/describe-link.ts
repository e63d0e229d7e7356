import { truncate } from '@/engine/base/prose';
import { BRIDGE_CONFIDENCE } from '@/engine/catalog/feature-bridge';
import { describeOmitted } from '@/engine/catalog/long-paths';
import type { Link } from '@/engine/reports/views/graph-view';

const ORIGIN_NAMES: Record<Link['origin'], string> = {
  catalog: 'Stated by the catalog',
  sql: 'Read from SQL',
};

/** Omitted steps may be of either origin. */
export function originName({ kind, origin }: Link): string | null {
  return kind === 'omitted' ? null : ORIGIN_NAMES[origin];
}

export function kindName({
  kind,
  to,
  state,
  expression,
  confidence,
  isAssumedCopy,
  omittedSteps = 0,
}: Link): string {
  switch (kind) {
    case 'copy':
      return 'Copy';
    case 'transform':
      return 'Computed';
    case 'indirect':
      return expression?.startsWith('NAMED')
        ? 'Named, but unused'
        : 'Used to filter, join, group or sort rows';
    case 'table':
      return state === 'unconfirmed' ? 'Unconfirmed: only table-level lineage' : 'Table-level lineage';
    case 'dangling':
      return 'Unconfirmed: names a column that its schema lacks';
    case 'dark':
      return 'May be read by a platform whose metadata is not in the catalog';
    case 'omitted':
      return `${describeOmitted(omittedSteps)}, in the middle of a very long path`;
    case 'unknown':
      if (isAssumedCopy) return 'Assumed copy: its only source has the same name';
      if (to.column !== null) return 'Derived, expression unknown';
      return confidence === BRIDGE_CONFIDENCE.name ? 'Matched by name' : 'Reads the column';
  }
}

export function describeLink(link: Link): string {
  const expression =
    link.kind === 'transform' && link.expression ? ` as ${truncate(link.expression, 120)}` : '';
  return `${kindName(link)}${expression}${link.via ? `, by the job ${link.via}` : ''}.`;
}

export function confidenceOf({ confidence }: Link): string {
  return confidence === null ? '' : `${Math.round(confidence * 100)}%`;
}
