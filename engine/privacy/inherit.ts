import type { Column, Edge } from '@/engine/catalog/types';
import { type Evidence, outranks } from './evidence';
import { isWeak } from './family-phrases';
import type { ColumnClass } from './family-reader';
import type { Identity } from './identity-reader';

interface Upstream {
  carriedBy(column: Column): ColumnClass | null;
  identityOf(column: Column): Identity | null;
  isRooted(column: Column): boolean;
}

interface Inheritance {
  column: Column;
  /** What the column claims for itself. */
  own: ColumnClass | null;
  edges: readonly Edge[];
  /** The sources that it is a copy of. */
  copied: readonly Column[];
  known: Upstream;
}

/** Expressions that keep a part of a value: its year, its first digits, its band. */
const COARSENS =
  /^\W*(?:(?:try_)?cast\s*\(\W*)?(?:\d+\s*\*\s*\(?)?(?:year|extract|date_?part|date_?trunc|date_?diff|trunc|left|substr(?:ing)?|floor|round|age)\s*\(/i;
/** Expressions that pick one of a person's values. */
const PICKS =
  /^\W*(?:min|max|any_value|first|last|first_value|last_value|mode|arg_?m(?:in|ax)|m(?:in|ax)_by)\s*\(\s*[\w."`]+\s*[,)]/i;
const HASHES = /^\W*(?:md5|sha\d*|hash|farm_fingerprint)\w*\s*\(/i;

/** A class follows copies, whatever they are called. A column's own claim wins only with better evidence. */
export function inheritClass({ column, own, edges, copied, known }: Inheritance): ColumnClass | null {
  if (edges.length === 0) return own;
  const inherited = strongest(copied.map((source) => known.carriedBy(source)));
  if (inherited) {
    if (!own) return inherited;
    if (isWeak(inherited.family) !== isWeak(own.family))
      return isWeak(own.family) && !own.label ? inherited : own;
    if (outranks(own, inherited)) return own;
    // A column that is `region` all the way down shows its own name, and not that of a distant source.
    const isSame = own.family === inherited.family && own.isCoarse === inherited.isCoarse;
    return isSame && !outranks(inherited, own) ? own : inherited;
  }
  // An order item's `condition` does not become health by being copied to where patients are.
  if (
    own?.family === 'health' &&
    !own.label &&
    copied.some((source) => isPlainNamesake(source, column, known))
  )
    return null;

  const sources = edges.map(({ from }) => known.carriedBy(from));
  const source = strongest(sources);
  const expression = edges[0]?.expression ?? '';
  if (!source || (own && !(isWeak(own.family) && !isWeak(source.family) && edges.length === 1)))
    return own && source?.family === own.family && COARSENS.test(expression)
      ? { ...own, isCoarse: true }
      : own;
  if (COARSENS.test(expression) && !isWeak(source.family)) return { ...source, isCoarse: true };
  return edges.length === 1 && PICKS.test(expression) ? source : own;
}

/** An identity follows copies too, and a hash of one is still a key that stands for the person. */
export function inheritIdentity(
  own: Identity | null,
  edges: readonly Edge[],
  copied: readonly Column[],
  known: Upstream,
): Identity | null {
  const inherited = strongest(copied.map((source) => known.identityOf(source)));
  if (own && !(inherited?.kind === own.kind && outranks(inherited, own))) {
    const isHashed = edges.length > 0 && edges.every(({ expression }) => HASHES.test(expression ?? ''));
    return isHashed ? { ...own, kind: 'person-key' } : own;
  }
  if (inherited) return inherited;
  const [edge] = edges;
  const hashed =
    edges.length === 1 && edge?.expression && HASHES.test(edge.expression) && known.identityOf(edge.from);
  return hashed ? { ...hashed, kind: 'person-key' } : null;
}

function isPlainNamesake(source: Column, column: Column, known: Upstream): boolean {
  return source.name.toLowerCase() === column.name.toLowerCase() && known.isRooted(source);
}

function strongest<Found extends Evidence>(candidates: readonly (Found | null)[]): Found | null {
  let best: Found | null = null;
  for (const found of candidates) if (found && (!best || outranks(found, best))) best = found;
  return best;
}
