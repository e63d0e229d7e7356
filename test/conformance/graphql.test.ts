import { join } from 'node:path';
import { buildClientSchema, parse, validate } from 'graphql';
import { describe, expect, test } from 'vitest';
import { OPERATIONS } from '@/server/sources/datahub/operations';
import { PUBLIC_DATA, readJson } from './public-data';

describe.each(['graphql-schema-v1.5.0.json', 'graphql-schema-v1.6.0.json', 'graphql-schema.json'])(
  '%s',
  (file) => {
    const schema = buildClientSchema(readJson(join(PUBLIC_DATA, 'datahub', file)), { assumeValid: true });

    test.each(Object.entries(OPERATIONS))('accepts %s', (_, operation) => {
      expect(validate(schema, parse(operation))).toEqual([]);
    });

    test('refuses a field that it lacks', () => {
      expect(validate(schema, parse('{ me { nothing } }'))).toHaveLength(1);
    });
  },
);
