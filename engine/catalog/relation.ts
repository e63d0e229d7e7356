import type { Asset } from './types';

/** The platform that holds a table's rows. For a dbt node with no warehouse twin, that is its adapter. */
export function platformOfTable({
  platform,
  customProperties: { manifest_adapter: adapter },
}: Asset): string {
  return platform === 'dbt' && typeof adapter === 'string' ? adapter : platform;
}

/** A URN is often lowered, and a table's name may hold a dot, so better spellings are used where there are some. */
export function relationOf({ customProperties, qualifiedName, name }: Asset): string[] {
  const stated = ['dbt_database', 'dbt_schema', 'dbt_identifier'].map((key) => customProperties[key]);
  if (stated.at(-1) && qualifiedName.toLowerCase().endsWith(String(stated.at(-1)).toLowerCase()))
    return stated.filter((part) => typeof part === 'string');
  const start = qualifiedName.length - name.length;
  const endsWithName = start > 1 && qualifiedName.slice(start - 1).toLowerCase() === `.${name.toLowerCase()}`;
  return endsWithName ? [...qualifiedName.slice(0, start - 1).split('.'), name] : qualifiedName.split('.');
}
