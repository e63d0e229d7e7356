import { posix } from 'node:path';

/** What each layer may import from, besides itself. */
const ALLOWED: Record<string, { values: string[]; types: string[] }> = {
  app: { values: ['components', 'server', 'engine'], types: [] },
  components: { values: ['engine'], types: ['server'] },
  server: { values: ['engine', 'package.json'], types: [] },
  engine: { values: [], types: [] },
};

export const LAYERS = Object.keys(ALLOWED);

const IMPORT =
  /^(?:import|export)\s+(type\s)?(?:[^'";]*?\sfrom\s+)?['"]([^'"]+)['"]|\bimport\(\s*['"]([^'"]+)['"]/gm;

/** Each import in a file that points the wrong way, as a sentence. */
export function violationsIn(path: string, source: string): string[] {
  const [layer = ''] = path.split('/');
  const allowed = ALLOWED[layer];
  if (!allowed) return [];
  return [...source.matchAll(IMPORT)].flatMap(([, isType, named, loaded]) => {
    const specifier = named ?? loaded ?? '';
    if (specifier.startsWith('node:')) {
      return layer === 'engine' || layer === 'components'
        ? [`${path} runs in the browser, so it cannot import ${specifier}`]
        : [];
    }
    const target = layerOf(specifier, path);
    const isAllowed =
      target === null ||
      target === layer ||
      allowed.values.includes(target) ||
      (isType && allowed.types.includes(target));
    return isAllowed ? [] : [`${path} cannot import ${specifier}: ${layer} must not depend on ${target}`];
  });
}

/** Null for a library. */
function layerOf(specifier: string, importer: string): string | null {
  if (specifier.startsWith('@/')) return specifier.split('/')[1] ?? null;
  return specifier.startsWith('.')
    ? (posix.join(posix.dirname(importer), specifier).split('/')[0] ?? null)
    : null;
}
