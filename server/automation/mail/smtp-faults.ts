import { truncate } from '@/engine/base/prose';
import { oneLine } from '@/engine/base/untrusted-text';
import { type Failure, lastingFailure, passingFailure } from '@/server/automation/outcome';
import type { SmtpSettings } from './smtp-settings';

/** How far an attempt got. At `sent`, the whole message has left, and only the server's word is missing. */
export type Stage = 'connecting' | 'greeting' | 'tls' | 'login' | 'envelope' | 'sent';

export interface SmtpFault extends Error {
  code?: string;
  /** The socket's own code, where nodemailer has replaced it. */
  originalCode?: string;
  command?: string;
  response?: string;
  responseCode?: number;
}

const MAX_REPLY_LENGTH = 200;
const PORTS = 'Port 587 usually takes STARTTLS, and port 465 TLS.';
const UNCONFIRMED =
  'The mail server took the whole message, but never confirmed it. It may have arrived, so it is not sent again by itself.';

export function explainSmtpFault(fault: SmtpFault, stage: Stage, settings: SmtpSettings): Failure {
  const { responseCode: status, response } = fault;
  const reply = response && truncate(oneLine(response), MAX_REPLY_LENGTH);
  if (stage === 'sent' && !status) return lastingFailure(UNCONFIRMED);
  const refused = status && refusedPart(fault, stage);
  if (refused)
    return { ...lastingFailure(`The mail server refused ${refused}.`), reply, mayPass: status < 500 };
  // An admin can put any other fault right, so the message waits. A reply to a login might echo the password.
  const cause = describeOutage(fault, stage, settings);
  return { ...passingFailure(cause), isOutage: true, ...(stage !== 'login' && { reply }) };
}

/** What the server has against this one message, if it has. 530 asks for a login, and 421 closes the service. */
function refusedPart({ command, responseCode }: SmtpFault, stage: Stage): string | null {
  if (responseCode === 530 || responseCode === 421) return null;
  if (command === 'RCPT TO') return "the recipient's address";
  return stage === 'sent' || command === 'DATA' ? 'the message' : null;
}

function describeOutage(fault: SmtpFault, stage: Stage, settings: SmtpSettings): string {
  const { command, responseCode: status } = fault;
  const code = fault.originalCode ?? fault.code;
  const address = `${settings.host}, port ${settings.port}`;
  if (stage === 'connecting') {
    if (code === 'ENOTFOUND' || code === 'EAI_AGAIN')
      return `No server named ${settings.host} was found. Check its name.`;
    return `Nothing answers at ${address}. Check the name, the port and any firewall.`;
  }
  if (stage === 'tls') return `TLS failed: ${describeTlsFault(code ?? '', settings)}`;
  if (command === 'STARTTLS')
    return `TLS failed: the server does not offer STARTTLS, so nothing was sent. ${PORTS}`;
  if (stage === 'login' && status)
    return status < 500
      ? `The mail server cannot check the login just now (${status}).`
      : `The mail server refused the login (${status}). Check the user name and the password.`;
  if (status === 530) return 'The mail server takes mail only with a login, or only over TLS.';
  if (command === 'MAIL FROM' && status) return `The mail server refused to send from ${settings.from}.`;
  if (status) return 'The mail server turned the connection away.';
  if (stage === 'greeting') return `What answers at ${address} did not greet as a mail server does. ${PORTS}`;
  return 'The mail server hung up, or stopped answering.';
}

function describeTlsFault(code: string, { host }: SmtpSettings): string {
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') return `the server's certificate is not for ${host}.`;
  if (code === 'CERT_HAS_EXPIRED') return "the server's certificate has expired.";
  if (/CERT|UNABLE_TO_VERIFY/.test(code))
    return `the server's certificate is not trusted (${code}). If your own authority signed it, add that authority's certificate.`;
  return `the handshake did not complete. ${PORTS}`;
}
