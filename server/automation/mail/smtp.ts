import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import type { Readable } from 'node:stream';
import MailComposer from 'nodemailer/lib/mail-composer';
import SMTPConnection from 'nodemailer/lib/smtp-connection';
import { DELIVERED, type Outcome, TIMEOUT_MS } from '@/server/automation/outcome';
import { explainSmtpFault, type SmtpFault, type Stage } from './smtp-faults';
import type { SmtpAccount } from './smtp-settings';

export interface Mail {
  /** The same at each attempt, so that a mailbox can drop a duplicate. */
  id: string;
  to: string;
  subject: string;
  text: string;
  html: string;
}

/**
 * One attempt, on a connection of its own. It steps through nodemailer's SMTP client, since the ready-made
 * transport has no limit on the whole exchange, and does not say how far a failed one got.
 */
export async function sendBySmtp(
  account: SmtpAccount,
  mail: Mail,
  signal = AbortSignal.timeout(2 * TIMEOUT_MS),
): Promise<Outcome> {
  const socket = connect({ host: account.host, port: account.port });
  const client = clientOn(socket, account);
  const broken = new Promise<never>((_, reject) => {
    for (const emitter of [socket, client]) emitter.on('error', reject);
    client.on('end', () => setImmediate(reject, new Error('Connection closed')));
    signal.addEventListener('abort', () => reject(signal.reason));
  });
  const step = (start: (done: (error?: Error | null) => void) => void): Promise<void> =>
    Promise.race([
      broken,
      new Promise<void>((resolve, reject) => start((error) => (error ? reject(error) : resolve()))),
    ]);

  let stage: Stage = 'connecting';
  try {
    await Promise.race([broken, once(socket, 'connect')]);
    stage = 'greeting';
    await step((done) => client.connect(done));
    stage = 'login';
    const { user, password: pass } = account;
    if (pass !== null) await step((done) => client.login({ user, pass }, done));
    stage = 'envelope';
    const content = compose(account, mail).once('end', () => {
      stage = 'sent';
    });
    await step((done) => client.send({ from: account.from, to: [mail.to] }, content, done));
    client.quit();
    return DELIVERED;
  } catch (error) {
    const failure = explainSmtpFault(error as SmtpFault, client.upgrading ? 'tls' : stage, account);
    socket.destroy();
    return failure;
  } finally {
    client.close();
  }
}

function clientOn(socket: Socket, { host, port, security, certificate }: SmtpAccount): SMTPConnection {
  return new SMTPConnection({
    ...{ host, port, connection: socket },
    secure: security === 'tls',
    requireTLS: security === 'starttls',
    ignoreTLS: security === 'none',
    tls: { rejectUnauthorized: true, ...(certificate && { ca: certificate }) },
  });
}

function compose({ from }: SmtpAccount, { id, to, ...content }: Mail): Readable {
  return new MailComposer({
    ...content,
    from: { name: 'Lineament', address: from },
    to: { name: '', address: to },
    messageId: `<${id}@${from.split('@')[1]}>`,
    // So that nobody's out-of-office reply answers it (RFC 3834, and Exchange's own header).
    headers: { 'Auto-Submitted': 'auto-generated', 'X-Auto-Response-Suppress': 'All' },
  })
    .compile()
    .createReadStream();
}
