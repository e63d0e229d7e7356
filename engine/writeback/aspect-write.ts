/** One write to one aspect of an entity. */
export type AspectWrite = [changeType: 'UPSERT' | 'CREATE' | 'PATCH', aspectName: string, json: unknown];

export interface Stamp {
  time: number;
  actor: string;
}

/** Adds the value at a keyed path or, given false, removes what is there. */
export function patch(segments: readonly string[], value: object | string | false): object[] {
  const path = segments.map((key) => `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
  return [value ? { op: 'add', path, value } : { op: 'remove', path, value: {} }];
}
