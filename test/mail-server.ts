import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import PostalMime from 'postal-mime';
import { SMTPServer } from 'smtp-server';

export const LOGIN = { user: 'mailer', password: 'hunter2-smtp-pässword' };
export const FROM = 'lineament@example.com';

/** A key, and a certificate that signs itself. */
export function newCertificate(name = 'IP:127.0.0.1') {
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test -addext subjectAltName=${name} -keyout -`;
  const pem = execFileSync('openssl', request.split(' '), { encoding: 'utf8', stdio: 'pipe' });
  const [key, cert] = pem.split(/(?=-----BEGIN CERTIFICATE)/);
  return { key, cert };
}

/**
 * A real SMTP server on loopback, which insists on STARTTLS and a login unless `options` say otherwise.
 * Push a code onto `refusals` to refuse the next recipient. `settings` are those that reach it.
 */
export async function startMailServer({ key, cert, ...options } = newCertificate()) {
  const [received, logins, refusals] = [[], [], []];
  const refusal = (responseCode, message) => Object.assign(new Error(message), { responseCode });
  const server = new SMTPServer({
    ...{ key, cert, disableReverseLookup: true, closeTimeout: 1 },
    onAuth({ username, password }, { secure }, done) {
      logins.push({ username, secure });
      if (username === LOGIN.user && password === LOGIN.password) done(null, { user: username });
      else done(refusal(535, `No such login as ${username} with ${password}`));
    },
    onRcptTo: (_address, _session, done) =>
      done(refusals.length > 0 ? refusal(refusals.shift(), 'Not this mailbox') : null),
    async onData(stream, { envelope }, done) {
      const raw = await buffer(stream);
      const recipients = envelope.rcptTo.map(({ address }) => address);
      received.push({ ...(await PostalMime.parse(raw)), raw: raw.toString(), recipients });
      done();
    },
    ...options,
  });
  // A client that distrusts its certificate hangs up.
  server.on('error', () => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.server.address();
  return {
    ...{ received, logins, refusals },
    settings: {
      host: '127.0.0.1',
      port,
      security: 'starttls',
      user: LOGIN.user,
      from: FROM,
      certificate: cert,
    },
    stop: () => new Promise((resolve) => server.close(resolve)),
  };
}
