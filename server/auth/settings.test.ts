import { expect, test } from 'vitest';
import { signInSettingsIn } from './settings';

const PUBLIC = { LINEAMENT_PUBLIC_URL: 'https://Lineament.example.com/' };
const OIDC = { LINEAMENT_OIDC_ISSUER: 'https://id.example.com/', LINEAMENT_OIDC_CLIENT_ID: 'lineament' };

test.each(['127.0.0.1', 'localhost', '::1'])('%s needs no sign-in', (host) => {
  expect(signInSettingsIn({ LINEAMENT_PUBLIC_URL: ' ' }, host)).toBeNull();
});

test.each([
  [{}, '0.0.0.0', 'needs sign-in'],
  [{}, '::', 'needs sign-in'],
  [{}, 'localhost.example.com', 'needs sign-in'],
  [OIDC, '127.0.0.1', 'sign-in is off'],
  [{ LINEAMENT_PUBLIC_URL: 'lineament.example.com' }, '::', 'must be an address'],
  [{ LINEAMENT_PUBLIC_URL: 'https://example.com/lineament' }, '::', 'no path'],
  [{ ...PUBLIC, LINEAMENT_OIDC_CLIENT_ID: 'lineament' }, '::', 'needs both'],
  [{ ...PUBLIC, ...OIDC, LINEAMENT_OIDC_ISSUER: 'http://id.example.com' }, '::', 'https://'],
])('%j on %s is refused', (variables, host, message) => {
  expect(() => signInSettingsIn(variables, host)).toThrow(message);
});

test('an issuer may be given by its discovery document', () => {
  const issuer = 'https://id.example.com/realms/data';
  const variables = {
    ...PUBLIC,
    ...OIDC,
    LINEAMENT_OIDC_ISSUER: `${issuer}/.well-known/openid-configuration`,
  };
  expect(signInSettingsIn(variables, '::')).toMatchObject({
    publicUrl: 'https://lineament.example.com',
    oidc: { issuer },
  });
});
