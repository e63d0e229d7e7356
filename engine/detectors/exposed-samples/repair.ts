import { code, fileName, oneLine, shellWord } from '@/engine/base/untrusted-text';
import { factsOf } from '@/engine/catalog/aspects/urn';
import type { Asset, Column } from '@/engine/catalog/types';
import { checklist, contactLines, fullName, markdown } from '@/engine/detectors/repair-notes';
import type { ProposalFile } from '@/engine/findings/fix';

export function samplesRepair(table: Asset, columns: readonly Column[]): ProposalFile {
  const holders = table.profiles.filter(({ isHidden }) => !isHidden).map(({ urn }) => urn);
  // The recipe matches `table.column` from its start, and a URN's name may have a platform instance before that.
  const tableName = escapeRegExp(factsOf(table.urn).name.split('.').slice(-2).join('.'));
  const patterns = columns.map(({ name }) => `(.*\\.)?${tableName}\\.${escapeRegExp(name)}$`);
  return {
    name: fileName(['stop-profiling', table.name], 'md'),
    purpose: 'The lines for the ingestion recipe, and the command that deletes the stored profiles.',
    text: markdown(
      `# Take the values of ${code(fullName(table))} out of DataHub`,
      '## 1. Stop profiling the columns',
      'Add these patterns to the recipe that profiles the table. Its other columns keep their statistics.',
      indented([
        'source:',
        '  config:',
        '    profile_pattern:',
        '      deny:',
        ...patterns.map((pattern) => `        - ${JSON.stringify(pattern)}`),
      ]),
      'To keep counts and drop the values of every table instead, set these to `false` under `profiling`: `include_field_sample_values`, `include_field_distinct_value_frequencies`, `include_field_min_value`, `include_field_max_value`, `include_field_median_value` and `include_field_quantiles`.',
      '## 2. Delete the stored profiles',
      'DataHub keeps every earlier profile, with its values. This deletes all of them for the table, with their row counts. Add `--dry-run` to see what it would do.',
      indented(
        holders.map(
          (urn) =>
            `datahub delete --urn ${shellWord(urn)} --aspect datasetProfile --start-time min --end-time max --hard`,
        ),
      ),
      checklist('3. Then', [
        'Run the ingestion, and scan again.',
        "Until then, take View Dataset Profile away from all users in DataHub's policies.",
        ...contactLines([table]).map((line) => `Ask whether anyone saw values that they should not: ${line}`),
      ]),
    ),
  };
}

/** An indented block cannot be closed by anything in it, as a fence can. */
function indented(lines: readonly string[]): string {
  return lines.map((line) => `    ${oneLine(line)}`).join('\n');
}

function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
