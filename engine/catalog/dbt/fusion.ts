import { isRecord } from '@/engine/base/collections';

/** Early builds of dbt Fusion stamp this on a manifest that holds what v12 does. Later ones write v12. */
export const FUSION_MANIFEST_VERSION = 20;

/** What some builds write as every node's `raw_code`. https://github.com/dbt-labs/dbt-fusion/issues/1053 */
const PLACEHOLDER = '--placeholder--';

/**
 * Gives each node of a manifest, not yet checked, code that differs when its file does. Left as it is, the
 * placeholder would pass for a model that was never edited.
 */
export function replacePlaceholders(manifest: unknown): void {
  const nodes = isRecord(manifest) && isRecord(manifest.nodes) ? Object.values(manifest.nodes) : [];
  for (const node of nodes.filter(isRecord).filter(({ raw_code: code }) => code === PLACEHOLDER)) {
    const checksum = isRecord(node.checksum) ? node.checksum.checksum : '';
    node.raw_code = node.compiled_code || `{{ code_with_checksum(${JSON.stringify(checksum)}) }}`;
  }
}
