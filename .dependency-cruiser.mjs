// A folder imports only from those before it in its list. docs/development.md says what each holds.
const LAYERS = {
  engine: `base sql catalog policy findings privacy routing search subject change rules record risk writeback contracts detectors
    scan suggestions check dbt-fix reports assistant`,
  server: `platform sources core auth writeback reviews fix measure warehouse models automation
    assistant backup jobs redteam mcp api cli`,
  components: `shared graph catalogs team comments assistant findings policy approvals lineage changes
    privacy measure models automation report pages`,
};

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

const orderRules = Object.entries(LAYERS).flatMap(([root, list]) => {
  const folders = list.split(/\s+/);
  const anyOf = (names) => `^${root}/(${names.join('|')})/`;
  return [
    ...folders.map((folder, index) =>
      forbid(
        `${root}/${folder}-imports-a-later-folder`,
        { path: anyOf([folder]) },
        { path: `^${root}/`, pathNot: anyOf(folders.slice(0, index + 1)) },
      ),
    ),
    forbid(`${root}-has-an-unlisted-folder`, { path: `^${root}/`, pathNot: anyOf(folders) }, {}),
  ];
});

export default {
  forbidden: [
    ...orderRules,
    forbid('engine-stands-alone', { path: '^engine/' }, { path: '^(server|components|app)/' }),
    forbid('server-imports-the-ui', { path: '^server/' }, { path: '^(components|app)/' }),
    forbid('components-import-a-route', { path: '^components/' }, { path: '^app/' }),
    forbid(
      'components-take-only-types-from-server',
      { path: '^components/' },
      { path: '^server/', dependencyTypesNot: ['type-only'] },
    ),
    forbid('browser-code-imports-node', { path: '^(engine|components)/' }, { dependencyTypes: ['core'] }),
    forbid('product-imports-tooling', {}, { path: '^(test|e2e|bench|scripts|demo)/' }),
    // SQL's grammar is recursive, so the files that walk it call each other.
    forbid(
      'files-in-a-cycle',
      { pathNot: '^engine/sql/(parse|resolve)/' },
      { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    ),
  ],
  options: {
    exclude: '\\.test\\.ts$|node_modules|/generated/',
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
