import { isUtf8 } from 'node:buffer';

const [QUOTE, COMMA, COLON, BACKSLASH] = [34, 44, 58, 92];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [91, 93, 123, 125];
const SPACES = [9, 10, 13, 32];

export interface SplitArtifact {
  /** The artifact's other members, parsed. */
  rest: object;
  /** Each node's JSON by its id, and whether that is what it was. */
  nodes: Map<string, { json: Buffer; isSame: boolean }>;
}

/**
 * Cuts the nodes out of a manifest or a catalog.json without parsing them. One that is as `earlierOf` gives it is
 * passed over in one native comparison. It throws a SyntaxError at anything that dbt would not write.
 */
export function splitNodes(bytes: Buffer, earlierOf: (id: string) => Buffer | undefined): SplitArtifact {
  demand(isUtf8(bytes));
  const nodes: SplitArtifact['nodes'] = new Map();
  const takeNode = (id: string, start: number): number => {
    const earlier = earlierOf(id);
    const isSame = earlier?.equals(bytes.subarray(start, start + earlier.length)) ?? false;
    const end = earlier && isSame ? start + earlier.length : endOfValue(bytes, start);
    demand(!nodes.has(id));
    nodes.set(id, { json: bytes.subarray(start, end), isSame });
    return end;
  };

  let rest: object | undefined;
  walkObject(bytes, skipSpaces(bytes, 0), (name, start) => {
    if (name !== 'nodes') return endOfValue(bytes, start);
    const end = walkObject(bytes, start, takeNode);
    const parsed = JSON.parse(`${bytes.toString('utf8', 0, start)}null${bytes.toString('utf8', end)}`);
    if (parsed.nodes === null) rest = parsed;
    return undefined;
  });
  demand(rest !== undefined);
  return { rest, nodes };
}

/** `take` is given each member's name and the start of its value, and returns the value's end, or undefined to stop. */
function walkObject(
  bytes: Buffer,
  start: number,
  take: (name: string, start: number) => number | undefined,
): number {
  demand(bytes[start] === OPEN_OBJECT);
  let at = skipSpaces(bytes, start + 1);
  if (bytes[at] === CLOSE_OBJECT) return at + 1;
  for (;;) {
    demand(bytes[at] === QUOTE);
    const nameEnd = endOfValue(bytes, at);
    const colon = skipSpaces(bytes, nameEnd);
    demand(bytes[colon] === COLON);
    const end = take(JSON.parse(bytes.toString('utf8', at, nameEnd)), skipSpaces(bytes, colon + 1));
    if (end === undefined) return at;
    at = skipSpaces(bytes, end);
    if (bytes[at] === CLOSE_OBJECT) return at + 1;
    demand(bytes[at] === COMMA);
    at = skipSpaces(bytes, at + 1);
  }
}

/** Of an object, an array or a string. What lies inside is left for `JSON.parse` to judge. */
function endOfValue(bytes: Buffer, start: number): number {
  const { length } = bytes;
  let depth = 0;
  for (let at = start; at < length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) {
      for (at++; at < length && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
    } else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) depth++;
    else if (depth === 0) break;
    else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) depth--;
    if (depth === 0) return at + 1;
  }
  throw new SyntaxError('Expected an object, an array or a string');
}

function skipSpaces(bytes: Buffer, start: number): number {
  let at = start;
  while (SPACES.includes(bytes[at] as number)) at++;
  return at;
}

function demand(isAsExpected: boolean): asserts isAsExpected {
  if (!isAsExpected) throw new SyntaxError('It is not laid out as dbt writes it');
}
