import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { errorOf } from '@/server/automation/outcome';
import { parseInput } from '@/server/platform/input';
import { FROM, LOGIN, newCertificate, startMailServer } from '@/test/mail-server';
import { sendBySmtp } from './smtp';
import { explainSmtpFault } from './smtp-faults';
import { smtpSettingsSchema } from './smtp-settings';

const MAIL = { id: 'one', to: 'ann@example.com', subject: 'Größe', text: 'a\n.\nb', html: '<p>a</p>' };
const own = newCertificate();

async function send(options = {}, changes = {}, mail = MAIL) {
  const server = await startMailServer({ ...own, ...options });
  onTestFinished(server.stop);
  const outcome = await sendBySmtp({ ...server.settings, password: LOGIN.password, ...changes }, mail);
  return { ...server, outcome, error: errorOf(outcome) };
}

const refuse = (responseCode) => (_, __, done) => done(Object.assign(new Error('No.'), { responseCode }));

test.each([
  ['STARTTLS', {}, {}, [true]],
  ['TLS', { secure: true }, { security: 'tls' }, [true]],
  ['a relay with no login', { authOptional: true }, { security: 'none', user: '', password: null }, []],
])('a message arrives whole through %s', async (_, options, changes, secured) => {
  const { outcome, received, logins } = await send(options, changes);
  expect(outcome).toEqual({ status: 'delivered' });
  expect(logins.map(({ secure }) => secure)).toEqual(secured);
  expect(received).toMatchObject([
    {
      ...{ recipients: [MAIL.to], subject: MAIL.subject, messageId: '<one@example.com>' },
      from: { name: 'Lineament', address: FROM },
      headers: expect.arrayContaining([expect.objectContaining({ key: 'auto-submitted' })]),
    },
  ]);
  expect([received[0].text.trim(), received[0].html.trim()]).toEqual([MAIL.text, MAIL.html]);
});

const other = newCertificate('DNS:mail.example.com');

test.each([
  ['no STARTTLS', { disabledCommands: ['STARTTLS'], allowInsecureAuth: true }, {}, 'does not offer STARTTLS'],
  ['an unknown authority', {}, { certificate: '' }, 'is not trusted'],
  [
    'an unknown authority, over TLS',
    { secure: true },
    { security: 'tls', certificate: '' },
    'is not trusted',
  ],
  ["another server's certificate", other, {}, 'is not for 127.0.0.1'],
  ['TLS on a port that has none', {}, { security: 'tls' }, 'the handshake did not complete'],
])('with %s, TLS is blamed and the password stays here', async (_, options, changes, cause) => {
  const { outcome, error, logins, received } = await send(options, changes);
  expect(error).toMatch(new RegExp(`^TLS failed: .*${cause}`));
  expect([outcome.mayPass, logins, received]).toEqual([true, [], []]);
});

test.each([
  [
    'a wrong password',
    {},
    { password: 'wrong-one' },
    true,
    'The mail server refused the login (535). Check the user name and the password.',
  ],
  ['no login', {}, { password: null }, true, expect.stringContaining('only with a login')],
  [
    'a refused sender',
    { onMailFrom: refuse(553) },
    {},
    true,
    `The mail server refused to send from ${FROM}. It said: “553 No.”`,
  ],
  [
    'a full mailbox',
    { onRcptTo: refuse(452) },
    {},
    true,
    "The mail server refused the recipient's address. It said: “452 No.”",
  ],
  [
    'no such mailbox',
    { onRcptTo: refuse(550) },
    {},
    false,
    "The mail server refused the recipient's address. It said: “550 No.”",
  ],
  [
    'a refused message',
    { onData: (stream, ...rest) => stream.resume().on('end', () => refuse(554)(stream, ...rest)) },
    {},
    false,
    'The mail server refused the message. It said: “554 No.”',
  ],
])('%s is told apart', async (_, options, changes, mayPass, expected) => {
  const { outcome, error } = await send(options, changes);
  expect([error, outcome.mayPass]).toEqual([expected, mayPass]);
});

test('a wrong address is told from something that is no mail server, or that says nothing', async () => {
  const greetings = ['HTTP/1.1 400 Bad Request\r\n', ''];
  const server = createServer((socket) => socket.on('error', () => {}).write(greetings.shift()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const account = {
    host: '127.0.0.1',
    port: server.address().port,
    security: 'starttls',
    from: FROM,
    password: null,
  };
  expect(errorOf(await sendBySmtp(account, MAIL))).toContain('did not greet as a mail server does');
  const silence = new AbortController();
  server.once('connection', () => setImmediate(() => setImmediate(() => silence.abort())));
  expect(await sendBySmtp(account, MAIL, silence.signal)).toMatchObject({ status: 'failed', mayPass: true });
  server.close();
  expect(errorOf(await sendBySmtp(account, MAIL))).toMatch(/^Nothing answers at 127.0.0.1, port \d+\./);
  // Looking a name up would ask a real DNS server.
  const unknown = explainSmtpFault({ code: 'ENOTFOUND' }, 'connecting', { host: 'smpt.example.com' });
  expect(unknown.cause).toBe('No server named smpt.example.com was found. Check its name.');
});

test('a message that was taken whole and never confirmed is not risked twice', async () => {
  const patience = new AbortController();
  const server = await startMailServer({
    ...own,
    onData: (stream) => stream.resume().on('end', () => patience.abort()),
  });
  onTestFinished(server.stop);
  const outcome = await sendBySmtp({ ...server.settings, password: LOGIN.password }, MAIL, patience.signal);
  expect(outcome).toMatchObject({ mayPass: false, cause: expect.stringContaining('It may have arrived') });
});

test('a subject that looks like an encoded word stays as it was written', async () => {
  const subject = '[=?utf-8?Q?a=0D=0ABcc:_eve@example.com?=] =?utf-8?B?SGk=?=';
  const { received } = await send({}, {}, { ...MAIL, subject });
  expect(received).toMatchObject([{ subject, recipients: [MAIL.to] }]);
});

test.each([
  [{ host: 'smtp://mail.example.com' }, 'with no scheme or port'],
  [{ host: 'mail.example.com:587' }, 'with no scheme or port'],
  [{ port: 0 }, 'from 1 to 65535'],
  [{ from: 'Ann <a@example.com>\r\nBcc: eve@example.com' }, 'not an email address'],
  [{ security: 'none' }, 'never sent over a network unencrypted'],
  [{ certificate: 'hello' }, 'in PEM'],
  [{ certificate: own.cert + own.key }, 'with no key'],
])('settings are refused for the fault in case %#', (changes, fault) => {
  const settings = { host: 'mail.example.com', port: 587, user: 'me', from: FROM };
  expect(parseInput(smtpSettingsSchema, settings).security).toBe('starttls');
  expect(() => parseInput(smtpSettingsSchema, { ...settings, ...changes })).toThrow(fault);
});
