import { Hono } from 'hono';
import { GambolError } from '../core/errors.ts';
import { RecordsError, STATUS } from '../records/errors.ts';
import type { Store } from '../records/store/store.ts';
import { addApi } from './api.ts';
import type { Context, Environment } from './body.ts';
import { guard, SAFETY_HEADERS } from './guard.ts';
import { addLegacyRoutes } from './legacy.ts';
import { DESCRIPTION_PATH } from './openapi.ts';
import { servePage } from './pages.ts';
import { routesOf } from './routes.ts';

interface AppOptions {
  /** The folder of the studio's files. */
  pages: string;
  token?: string;
  /** Hears of each fault that is not the request's. */
  onFault(error: Error): void;
}

const refuse = (c: Context, code: keyof typeof STATUS, message: string): Response =>
  c.json({ error: { code, message } }, STATUS[code]);

export function createApp(store: Store, { pages, token, onFault }: AppOptions): Hono<Environment> {
  const app = new Hono<Environment>();
  app.use((c, next) => {
    for (const [name, value] of Object.entries(SAFETY_HEADERS)) c.header(name, value);
    return next();
  }, guard(token));
  addApi(app, routesOf(store));
  addLegacyRoutes(app, store);
  app.get('*', (c) => servePage(c, pages));
  app.notFound((c) => refuse(c, 'not-found', `Nothing is at this path. ${DESCRIPTION_PATH} lists the routes.`));
  app.onError((error, c) => {
    if (error instanceof RecordsError && error.reason !== 'failed' && error.reason !== 'unreachable')
      return refuse(c, error.reason, error.message);
    if (error instanceof GambolError && error.code === 'bad-input') return refuse(c, 'bad-input', error.message);
    onFault(error);
    return refuse(c, 'failed', error instanceof GambolError ? error.message : 'The studio failed. Its log says why.');
  });
  return app;
}
