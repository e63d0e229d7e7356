import { join } from 'node:path';
import { buildClientSchema, getVariableValues, parse, validate } from 'graphql';
import { describe, expect, test } from 'vitest';
import { MUTATIONS } from '@/engine/writeback/change';
import { requestFor } from '@/engine/writeback/request';
import { PROBES } from '@/server/sources/datahub/granted-privileges';
import { OPERATIONS } from '@/server/sources/datahub/operations';
import { EVERY_CHANGE } from '../every-change';
import { PUBLIC_DATA, readJson } from './public-data';

describe.each(['graphql-schema-v1.5.0.json', 'graphql-schema-v1.6.0.json', 'graphql-schema.json'])(
  '%s',
  (file) => {
    const schema = buildClientSchema(readJson(join(PUBLIC_DATA, 'datahub', file)), { assumeValid: true });

    test.each(Object.entries(OPERATIONS))('accepts %s', (_, operation) => {
      expect(validate(schema, parse(operation))).toEqual([]);
    });

    test('accepts the variables of every mutation', () => {
      // An incident, a document or a property that exists already takes another mutation.
      const existing = {
        incidentInfo: { status: { state: 'RESOLVED' } },
        documentInfo: {},
        propertyDefinition: {},
      };
      const calls = EVERY_CHANGE.flatMap((change) =>
        [new Map(), new Map([[change.fact.entity, existing]])].map((view) => requestFor(change, view, 0)),
      ).filter(({ operation }) => operation);
      expect(new Set(calls.map(({ operation }) => operation))).toEqual(new Set(Object.keys(MUTATIONS)));
      for (const { operation, variables } of calls) {
        const [{ variableDefinitions }] = parse(OPERATIONS[operation]).definitions;
        expect(getVariableValues(schema, variableDefinitions, variables).errors).toBeUndefined();
      }
    });

    test('knows every type that privileges are asked about', () => {
      const known = schema
        .getType('EntityType')
        .getValues()
        .map(({ name }) => name);
      expect(known).toEqual(expect.arrayContaining(Object.values(PROBES).map(([type]) => type)));
    });

    test('refuses a field that it lacks', () => {
      expect(validate(schema, parse('{ me { nothing } }'))).toHaveLength(1);
    });
  },
);
