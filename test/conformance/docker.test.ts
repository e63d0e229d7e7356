import { readFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { createScratch } from '../scratch';
import { runLinter } from './linter';

const scratch = createScratch();
afterAll(scratch.remove);

/** The services as Compose would start them beside this `.env`. It needs no Docker engine. */
function servicesWith(envFile) {
  scratch.write('compose.yaml', readFileSync('compose.yaml'));
  scratch.write('.env', envFile);
  const options = { cwd: scratch.folder, env: { PATH: process.env.PATH } };
  return JSON.parse(runLinter('docker-compose', ['config', '--format', 'json'], options)).services;
}

test('hadolint passes the Dockerfile', () => {
  expect(runLinter('hadolint', ['--failure-threshold', 'style', 'Dockerfile'])).toBe('');
});

test.each([
  ['', '4747', 'http://127.0.0.1:4747'],
  ['LINEAMENT_PORT=5000', '5000', 'http://127.0.0.1:5000'],
  ['LINEAMENT_PUBLIC_URL=https://lineament.example.com', '4747', 'https://lineament.example.com'],
])(
  'with "%s" in .env, the console has sign-in and is published on loopback only',
  (envFile, published, url) => {
    const { environment, ports } = servicesWith(envFile).console;
    expect(environment.LINEAMENT_PUBLIC_URL).toBe(url);
    expect(ports).toMatchObject([{ host_ip: '127.0.0.1', published, target: Number(environment.PORT) }]);
  },
);

test('Postgres, which asks for no password, is reached only through the socket that it shares', () => {
  const services = servicesWith('');
  expect(services.postgres.network_mode).toBe('none');
  const target = new URL(services.console.environment.DATABASE_URL).searchParams.get('host');
  for (const { volumes } of Object.values(services))
    expect(volumes).toContainEqual(expect.objectContaining({ source: 'socket', target }));
});
