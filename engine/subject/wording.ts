import { count } from '@/engine/base/prose';
import type { Obstacle } from './leftovers';
import type { SubjectPlan, UnreachableAsset } from './plan';
import { STORAGES } from './storage';

export interface UnreachableGroup {
  title: string;
  advice: string;
  assets: UnreachableAsset[];
}

const GROUPS: Record<Obstacle | 'cleared', Omit<UnreachableGroup, 'assets'>> = {
  'no-statement': {
    title: 'Has their key, and takes no statement',
    advice: 'Ask the owner of each to find their rows by the key.',
  },
  'no-key': {
    title: 'Keeps their data, with no key',
    advice: 'Make each anew once its sources are erased, or record why it may stay.',
  },
  shared: {
    title: 'Shared with other people',
    advice: "A DELETE could destroy somebody else's data, so a person has to decide.",
  },
  unlinked: {
    title: 'May hold their data',
    advice:
      'If one has their key, declare that: in the console, as a foreign key or a dbt relationships test, or under privacy.keys in the policy.',
  },
  cleared: {
    title: 'Follows its sources',
    advice:
      'These are views, or are made anew. They lose what is erased in their sources, and keep what is not.',
  },
};

/** What needs a person comes first. */
export function groupUnreachable({ unreachable }: SubjectPlan): UnreachableGroup[] {
  return Object.entries(GROUPS).flatMap(([name, group]) => {
    const assets = unreachable.filter(
      ({ obstacle, storage }) => name === (STORAGES[storage].isCleared ? 'cleared' : obstacle),
    );
    return assets.length > 0 ? { ...group, assets } : [];
  });
}

export function subjectHeadline({ tables, unreachable }: SubjectPlan): string {
  const reached =
    tables.length === 0
      ? 'No statement reaches their data'
      : `Statements reach their data in ${count(tables.length, 'table')}`;
  return unreachable.length === 0
    ? `${reached}.`
    : `${reached}, and ${count(unreachable.length, 'place')} cannot be reached.`;
}

/** What the statements leave to do. */
export function subjectOutlook({ tables, unreachable, notChecked }: SubjectPlan): string {
  const kept = tables.filter(({ storage }) => !STORAGES[storage].isCleared).length;
  const manual = unreachable.filter(({ storage }) => !STORAGES[storage].isCleared).length;
  return [
    kept > 0 &&
      `${count(kept, 'table keeps', 'tables keep')} their rows until a DELETE is run${kept < tables.length ? ', and the rest are views or are rebuilt' : ''}.`,
    manual > 0 &&
      `Of the places that cannot be reached, ${count(manual, 'needs', 'need')} a person's attention.`,
    notChecked.length > 0 && 'Not everything could be checked.',
  ]
    .filter(Boolean)
    .join(' ');
}
