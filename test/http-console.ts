import { createRequestHandler } from '@/server/api/http/handle-request';
import { openGate } from '@/server/auth/gate';
import { signInSettingsIn } from '@/server/auth/settings';
import { listenOnLoopback, visitorOf } from './team';

/**
 * The console's HTTP side over running services, with a word in the place of each page.
 * `variablesFor(url)` gives its environment, by default a public URL of where it listens.
 */
export async function startHttpConsole(running, variablesFor = () => ({})) {
  const { server, url, stop } = await listenOnLoopback();
  const settings = signInSettingsIn({ LINEAMENT_PUBLIC_URL: url, ...(await variablesFor(url)) }, '127.0.0.1');
  const services = { ...running, publicUrl: settings?.publicUrl };
  const gate = await openGate(services, settings).catch(async (error) => {
    await stop();
    throw error;
  });
  const renderPage = async (_request, response) => response.end('page');
  server.on('request', createRequestHandler({ services, gate, renderPage, isDev: false }));
  return { url, services, gate, stop, visitor: (headers) => visitorOf(url, headers) };
}
