import { pathOf } from './asset-summary';
import type { Asset } from './types';

/** dbt keeps these apart only by kind: `models/billing` and `snapshots/billing` are one subject. */
const KIND_FOLDERS = /^(models|snapshots)\/(?=.+\/)/;

/** Where people look for an asset, outermost first: a dbt node's folder, or else its schema or container. */
export function folderOf(asset: Asset): string[] {
  const file = asset.platform === 'dbt' && asset.customProperties.dbt_file_path;
  // A source is only declared in its YAML file.
  if (typeof file !== 'string' || /\.ya?ml$/.test(file)) return [...pathOf(asset)];
  return file.replaceAll('\\', '/').replace(KIND_FOLDERS, '').split('/').slice(0, -1);
}
