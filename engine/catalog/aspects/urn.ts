const PREFIX = 'urn:li:';
const FIELD_PREFIX = 'urn:li:schemaField:(';

/** `dataset` for `urn:li:dataset:(...)`, or null when the text is no URN. */
export function entityTypeOf(urn: string): string | null {
  if (!urn.startsWith(PREFIX)) return null;
  const end = urn.indexOf(':', PREFIX.length);
  return end > PREFIX.length && end < urn.length - 1 ? urn.slice(PREFIX.length, end) : null;
}

/** Everything after the entity type. */
export function idOf(urn: string): string {
  return entityTypeOf(urn) === null ? urn : urn.slice(urn.indexOf(':', PREFIX.length) + 1);
}

/** The index of the first comma outside parentheses, or -1. */
function nextComma(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const char = text.charCodeAt(at);
    if (char === 40) depth++;
    else if (char === 41) depth--;
    else if (char === 44 && depth === 0) return at;
  }
  return -1;
}

/** The members of a URN's tuple. They may be URNs themselves, so commas count only at the top level. */
export function partsOf(urn: string): string[] {
  const id = idOf(urn);
  if (!id.startsWith('(') || !id.endsWith(')')) return [id];
  const tuple = id.slice(1, -1);
  const parts: string[] = [];
  let start = 0;
  for (let comma = nextComma(tuple, 0); comma !== -1; comma = nextComma(tuple, start)) {
    parts.push(tuple.slice(start, comma));
    start = comma + 1;
  }
  return [...parts, tuple.slice(start)];
}

const UNESCAPED: Record<string, string> = { '%28': '(', '%29': ')', '%2C': ',', '%E2%90%9F': '␟' };

/** DataHub escapes only these characters and leaves `%` alone, so `decodeURIComponent` would corrupt names. */
export function decodePart(part: string): string {
  if (!part.includes('%')) return part;
  return part.replace(/%28|%29|%2C|%E2%90%9F/g, (code) => UNESCAPED[code] ?? code);
}

export function encodePart(part: string): string {
  return part.replaceAll('(', '%28').replaceAll(')', '%29').replaceAll(',', '%2C');
}

export interface FieldReference {
  parent: string;
  path: string;
}

export function parseFieldUrn(urn: string): FieldReference | null {
  if (!urn.startsWith(FIELD_PREFIX) || !urn.endsWith(')')) return null;
  // A scan does this for every reference, and nearly every parent is one flat tuple, which native search can skip.
  const close = urn.indexOf(')');
  const open = urn.indexOf('(', FIELD_PREFIX.length);
  const isFlat = urn[close + 1] === ',' && open !== -1 && open < close && !urn.includes('(', open + 1);
  const comma = isFlat ? close + 1 : nextComma(urn, FIELD_PREFIX.length);
  if (comma === -1) return null;
  return { parent: urn.slice(FIELD_PREFIX.length, comma), path: decodePart(urn.slice(comma + 1, -1)) };
}

/** Whether a reference can be followed. A dataset's needs its three parts, and a field's its table and path. */
export function isWellFormed(urn: string): boolean {
  const type = entityTypeOf(urn);
  if (type !== 'schemaField') return type === 'dataset' ? partsOf(urn).length >= 3 : type !== null;
  const parent = parseFieldUrn(urn)?.parent;
  return parent !== undefined && entityTypeOf(parent) !== 'schemaField' && isWellFormed(parent);
}

export function fieldUrn(parent: string, path: string): string {
  return `${FIELD_PREFIX}${parent},${encodePart(path)})`;
}

/** What a URN alone says about an entity. */
export interface UrnFacts {
  platform: string;
  name: string;
  environment: string | null;
}

/** Nearly every URN that a scan takes apart. */
const PLAIN_DATASET = /^urn:li:dataset:\(urn:li:dataPlatform:([^,()]+),([^,()%]*),([^,()]*)\)$/;

export function factsOf(urn: string): UrnFacts {
  const plain = PLAIN_DATASET.exec(urn);
  if (plain)
    return { platform: plain[1] as string, name: plain[2] as string, environment: plain[3] as string };
  const parts = partsOf(urn);
  const [first = '', second = first, third] = parts;
  const name = decodePart(second);
  switch (entityTypeOf(urn)) {
    case 'dataJob':
      // A job's parent is a flow. Following one job into another could go on without end.
      return { ...factsOf(entityTypeOf(first) === 'dataJob' ? '' : first), name };
    case 'dataFlow':
      // The third part is a free-form cluster name, which often is the environment.
      return { platform: first, name, environment: environmentIn(third) };
    case 'metric':
    case 'semanticModel':
      return {
        platform: idOf(first),
        name: parts.slice(1).filter(Boolean).map(decodePart).join('.'),
        environment: null,
      };
    case 'mlFeature':
    case 'mlPrimaryKey':
      return { platform: 'feature-store', name, environment: null };
    default:
      // Unescaped commas in a name make extra parts.
      return parts.length >= 3
        ? {
            platform: idOf(first),
            name: decodePart(parts.slice(1, -1).join(',')),
            environment: parts.at(-1) ?? null,
          }
        : { platform: parts.length === 2 ? idOf(first) : 'unknown', name, environment: null };
  }
}

function environmentIn(cluster: string | undefined): string | null {
  return cluster && /^(prod|dev|test|qa|uat|stg)$/i.test(cluster) ? cluster.toUpperCase() : null;
}

/** Where a qualified name splits into the schema or folder, and the table or file. */
export function lastSeparatorIn(qualifiedName: string, platform: string): number {
  // Dots in the name of a topic or an index are part of the name.
  if (/^(kafka|kinesis|pubsub|elasticsearch|opensearch)$/.test(platform)) return -1;
  const slash = qualifiedName.lastIndexOf('/', qualifiedName.length - 2);
  return slash === -1 ? qualifiedName.lastIndexOf('.') : slash;
}
