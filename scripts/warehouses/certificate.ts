import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Certificate {
  key: string;
  cert: string;
  /** The certificate's file. It signs itself, so a client takes it as the authority. */
  caFile: string;
}

/** For 127.0.0.1, and for any other names given. */
export function createCertificate(folder: string, ...names: string[]): Certificate {
  const [keyFile, caFile] = [join(folder, 'key.pem'), join(folder, 'certificate.pem')];
  const hosts = ['IP:127.0.0.1', ...names.map((name) => `DNS:${name}`)];
  const request = 'req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=lineament-test'.split(' ');
  execFileSync(
    'openssl',
    [...request, '-addext', `subjectAltName=${hosts}`, '-keyout', keyFile, '-out', caFile],
    {
      stdio: 'pipe',
    },
  );
  return { key: readFileSync(keyFile, 'utf8'), cert: readFileSync(caFile, 'utf8'), caFile };
}
