import { groupBy, isPresent, unique, uniqueBy } from '@/engine/base/collections';
import { undated } from '@/engine/catalog/date-shards';
import type { CatalogFix, Fix, ProposalFile } from './fix';

/** One fix for the date shards of a table, from that of each. */
export function mergeFixes(fixes: readonly Fix[]): Fix {
  const [first, ...others] = fixes.map(({ catalog }) => catalog).filter(isPresent);
  const files = groupBy(
    fixes.flatMap((fix) => fix.files ?? []),
    ({ name }) => undated(name),
  );
  return {
    catalog: first && mergeCatalogFixes(first, others),
    files: [...files.values()].flatMap(joinFiles),
    warning: fixes.find(({ warning }) => warning)?.warning,
    alsoMarks: unique(fixes.flatMap(({ alsoMarks = [] }) => alsoMarks)),
  };
}

function mergeCatalogFixes(first: CatalogFix, others: readonly CatalogFix[]): CatalogFix {
  const alike = <One extends CatalogFix>(fix: One): One[] => [
    fix,
    ...others.filter((other): other is One => other.kind === fix.kind),
  ];
  switch (first.kind) {
    case 'label':
    case 'unlabel':
      return { ...first, groups: alike(first).flatMap(({ groups }) => groups) };
    case 'deprecate':
      return { ...first, others: alike(first).slice(1) };
    case 'label-asset':
      return { ...first, assets: unique(alike(first).flatMap(({ assets }) => assets)) };
    case 'owner':
      return {
        ...first,
        assets: unique(alike(first).flatMap(({ assets }) => assets)),
        suggestions: alike(first).flatMap(({ suggestions }) => suggestions),
      };
  }
}

function joinFiles(files: readonly ProposalFile[]): ProposalFile[] {
  const texts = uniqueBy(files, ({ text }) => text).map(({ text }) => text);
  return files.slice(0, 1).map((file) => ({ ...file, text: texts.join('\n') }));
}
