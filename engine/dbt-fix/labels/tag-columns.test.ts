import { expect, test } from 'vitest';
import { tagColumns } from './tag-columns';

const node = { id: 'model.shop.users.v2', name: 'users', resource_type: 'model', package_name: 'shop' };
const tag = (text, columns = ['email'], place = 'config', tags = ['PII']) =>
  tagColumns(
    text,
    columns.map((column) => ({ node, column, tags })),
    place,
  );
const COLUMN = 'models:\n  - name: users\n    columns:\n      - name: email';

/** Lines that start with a plus are those that the edit adds. */
const ADDITIONS = {
  'a described column, before the comments of the next': `
# Ours
models:
  - name: users   # all of them
    columns:
      - name: EMAIL
        description: |
          Theirs.
          # not a comment
+        config:
+          tags: [PII]

      # Next
      - name: id
`,
  'a list of tags in block style': `${COLUMN}
        tags:
        - core # kept
+        - PII
        data_tests: [unique]`,
  'a config without tags': `${COLUMN}
        config:
          meta: { owner: ana }
+          tags: [PII]
`,
  'a key with nothing under it': `models:
  - name: users
    columns: # none yet
+      - name: email
+        config:
+          tags: [PII]
    description: x
`,
  'a model without columns': `models:
-   name: users
    description:
+    columns:
+      - name: email
+        config:
+          tags: [PII]
-   name: other
`,
  'a model without an entry': `models:
  - name: other
+  - name: users
+    columns:
+      - name: email
+        config:
+          tags: [PII]

seeds: []
`,
  'one version of a model': `models:
  - name: users
    columns:
      - name: id
    versions:
      - v: 1
      - v: 2
+        columns:
+          - name: email
+            config:
+              tags: [PII]
`,
};

test.each(Object.entries(ADDITIONS))('%s only gains lines', (_, marked) => {
  const [before, after] = [marked.replace(/^\+.*\n/gm, ''), marked.replace(/^\+/gm, '')];
  expect(tag(before)).toEqual({ text: after, stuck: [] });
  const windows = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
  expect(tag(windows(before)).text).toBe(windows(after));
});

test.each([
  [`${COLUMN}\n        tags: core`, `${COLUMN}\n        tags: [core, PII]`],
  [`${COLUMN}\n        tags: ['a', ] # x`, `${COLUMN}\n        tags: ['a', PII, ] # x`],
  [`${COLUMN}\n        tags: []`, `${COLUMN}\n        tags: [PII]`],
  [
    'models: [{name: users, columns: [{name: email}]}]',
    'models: [{name: users, columns: [{name: email, config: { tags: [PII] }}]}]',
  ],
])('%j stays on its line', (before, after) => {
  expect(tag(before).text).toBe(after);
});

test('the last column is tagged before new ones follow it, and odd names stay text', () => {
  expect(tag(COLUMN, ['on', 'email'], 'column', ['a, b: c']).text).toBe(
    `${COLUMN}\n        tags: ["a, b: c"]\n      - name: "on"\n        tags: ["a, b: c"]`,
  );
});

test.each([
  'models:\n  - name: users\n    columns: &shared\n      - name: email\n  - name: b\n    columns: *shared',
  'x: &c {name: email}\nmodels:\n  - name: users\n    columns:\n      - *c',
  `x: &c {config: {tags: [a]}}\n${COLUMN}\n        <<: *c`,
  `x: &t [a]\n${COLUMN}\n        tags: *t`,
])('what is shared through an anchor is left to a person (%#)', (text) => {
  expect(tag(text)).toMatchObject({ text, stuck: [{ column: 'email' }] });
});
