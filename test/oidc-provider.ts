import { generateKeyPairSync } from 'node:crypto';
import Provider from 'oidc-provider';
import { listenOnLoopback } from './team';

/** A real OpenID provider on loopback. In the place of a login form, it signs in whoever `claims` describes. */
export async function startOidcProvider(consoleUrl) {
  const { server, url, stop } = await listenOnLoopback();
  const client = { client_id: 'lineament', client_secret: 'the client+secret/1' };
  const handle = {
    url,
    stop,
    claims: null,
    isDown: false,
    variables: {
      LINEAMENT_OIDC_ISSUER: url,
      LINEAMENT_OIDC_CLIENT_ID: client.client_id,
      LINEAMENT_OIDC_CLIENT_SECRET: client.client_secret,
      LINEAMENT_OIDC_NAME: 'Example ID',
    },
  };
  const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });
  const provider = new Provider(url, {
    clients: [{ ...client, redirect_uris: [`${consoleUrl}/api/auth/callback/oidc`] }],
    jwks: { keys: [key] },
    cookies: { keys: ['signs the cookies'] },
    claims: { email: ['email', 'email_verified'], profile: ['name'] },
    features: { devInteractions: { enabled: false } },
    pkce: { required: () => true },
    ttl: Object.fromEntries(
      ['AccessToken', 'Grant', 'IdToken', 'Interaction', 'Session'].map((kind) => [kind, 600]),
    ),
    findAccount: (_context, accountId) => ({ accountId, claims: () => handle.claims }),
  });
  const answer = provider.callback();
  server.on('request', async (request, response) => {
    if (handle.isDown) return response.writeHead(503).end();
    if (!request.url.startsWith('/interaction/')) return answer(request, response);
    const accountId = handle.claims.sub;
    const grant = new provider.Grant({ accountId, clientId: client.client_id });
    grant.addOIDCScope('openid email profile');
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  });
  return handle;
}
