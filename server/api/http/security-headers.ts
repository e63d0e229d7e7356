import type { MiddlewareHandler } from 'hono';
import { NONCE, secureHeaders } from 'hono/secure-headers';

export function securityHeaders(isDev: boolean): MiddlewareHandler {
  return secureHeaders({
    contentSecurityPolicy: {
      defaultSrc: ["'none'"],
      scriptSrc: [NONCE, "'strict-dynamic'", ...(isDev ? ["'unsafe-eval'"] : [])],
      styleSrc: ["'self'", isDev ? "'unsafe-inline'" : NONCE],
      // React writes `style` attributes when it renders on the server. They can load nothing from elsewhere.
      styleSrcAttr: ["'unsafe-inline'"],
      imgSrc: ["'self'", 'data:'],
      fontSrc: ["'self'"],
      connectSrc: ["'self'"],
      workerSrc: ["'self'"],
      baseUri: ["'none'"],
      formAction: ["'self'"],
      frameAncestors: ["'none'"],
    },
    referrerPolicy: 'same-origin',
    // TLS is the proxy's business, and Hono's default would bind every subdomain.
    strictTransportSecurity: false,
    // The measure page's worker has a policy of its own.
    overwrite: false,
  });
}
