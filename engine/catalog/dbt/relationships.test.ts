import { expect, test } from 'vitest';
import { relationshipOf } from './relationships';

const testNode = (name, more) => ({
  test_metadata: { name, kwargs: { column_name: 'customer_id', field: 'id' } },
  depends_on: { nodes: ['customers', 'orders'] },
  ...more,
});

test('a relationships test declares a foreign key, and no other test does', () => {
  const key = { column: 'customer_id', field: 'id' };
  const nodes = [
    testNode('relationships'),
    testNode('relationships', { attached_node: 'customers' }),
    testNode('unique'),
  ];
  expect(nodes.flatMap(relationshipOf)).toEqual([
    { ...key, child: 'orders', parent: 'customers' },
    { ...key, child: 'customers', parent: 'orders' },
  ]);
});
