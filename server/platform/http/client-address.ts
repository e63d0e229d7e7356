import type { IncomingMessage } from 'node:http';

/** The console has no TLS of its own, so an https address means a proxy, which adds the client's address last. */
export function clientAddress({ headers, socket }: IncomingMessage, publicUrl: string | undefined): string {
  const forwarded = String(headers['x-forwarded-for'] ?? '').split(',');
  return (publicUrl?.startsWith('https:') && forwarded.at(-1)?.trim()) || `${socket.remoteAddress}`;
}
