import { Document, visit } from 'yaml';
import { printable } from '@/engine/base/untrusted-text';

/** Reads the same in YAML 1.1, which dbt and most contract tools use, where `no` and `on` are booleans. */
export function toYaml(value: object): string {
  const document = new Document(value, { compat: 'yaml-1.1', aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_key, scalar) {
      if (typeof scalar.value === 'string' && printable(scalar.value) !== scalar.value)
        scalar.type = 'QUOTE_DOUBLE';
    },
  });
  // What would steer a terminal can only be within double quotes by now, where an escape stands for it.
  return document
    .toString({ lineWidth: 0, doubleQuotedAsJSON: true })
    .replace(/[^\n -~]/g, (char) =>
      printable(char) === char ? char : `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
}
