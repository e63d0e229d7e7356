const DBT_ARTIFACT = /^(manifest|catalog|sources|run_results)$/;
const HEAD_BYTES = 2 ** 16;
/** Manifests before dbt 1.6 lack the project's name, but a node's id holds it. */
const PROJECT_NAMES = [/"project_name":\s*"([^"\\]+)"/, /"(?:model|seed|snapshot|source|exposure)\.(\w+)\./];

/** A name for the catalog that these files make. Several files are named by the words that all their names start with. */
export async function suggestName(files: readonly File[]): Promise<string> {
  const stemOf = ({ name }: File): string => name.replace(/(\.[a-z]+)+$/i, '').replace(/^\d{1,3}[-_. ]+/, '');
  const exports = files.map(stemOf).filter((stem) => !DBT_ARTIFACT.test(stem));
  if (exports.length > 0) return sharedStart(exports) || 'DataHub export';

  // A file that cannot be read is reported when it is uploaded.
  const manifest = files.find((file) => stemOf(file) === 'manifest')?.slice(0, HEAD_BYTES);
  const head = (await manifest?.text().catch(() => '')) ?? '';
  return PROJECT_NAMES.map((pattern) => pattern.exec(head)?.[1]).find(Boolean) ?? 'dbt project';
}

function sharedStart(stems: readonly string[]): string {
  const [first = [], ...others] = stems.map((stem) => stem.split(/(?=[-_. ])/));
  const end = first.findIndex((word, at) => others.some((words) => words[at] !== word));
  return (end === -1 ? first : first.slice(0, end)).join('');
}
