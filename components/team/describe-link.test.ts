import { expect, test } from 'vitest';
import { describeLink } from './describe-link';

test('an invitation that is only queued is not said to be sent', () => {
  const { title, description } = describeLink('cy@example.com', 'Friday', true);
  expect(title).toBe('The invitation to cy@example.com is queued');
  expect(description).toContain('The Email page shows whether the mail server takes it.');
});

test('with no email, the admin is told to pass the link on', () => {
  expect(describeLink('cy@example.com', 'Friday')).toEqual({
    title: 'Send this link to cy@example.com',
    description: 'The link works once, until Friday.',
  });
});
