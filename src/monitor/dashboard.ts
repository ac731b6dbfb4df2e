// The dashboard's routes. They expose content and can act, so all but the page itself require the token.

import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { z } from 'zod';
import { batchSchema } from '../ledger/call-log.js';
import { PAGE_SIZE } from '../ledger/history.js';
import { Run } from '../ledger/run.js';
import { type RedactionSettings, Redactor } from '../proxy/redaction.js';
import { formatResult } from '../proxy/result-words.js';
import { PanicStop } from '../session/panic.js';
import { ArgusError } from '../system/errors.js';
import { withStorageErrors } from '../system/files.js';
import { whole } from '../system/lenient.js';
import { parseJson } from '../system/lines.js';
import { shellLine } from '../system/processes.js';
import type { CallDetail, CallPage, Heartbeat } from './api.js';
import type { Archive } from './archive.js';
import { type Listening, listenOnLoopback, newApp } from './loopback.js';
import { filmstripOf, reviewOf, storedScreenshot, storedTest } from './own-runs.js';
import { type Configured, findCall, type RecordedCall } from './recorded-call.js';
import { findRedacted, Replayer } from './replay.js';
import { hasToken, newToken } from './token.js';

const MAX_BODY_BYTES = 64_000_000;
const SCREENSHOT_TYPE = /^image\/(?:png|jpeg|gif|webp)$/;

export interface DashboardSettings {
  abortFile: string;
  redaction: RedactionSettings;
  configured: Configured;
}

const filter = z.object({
  tool: z.string().optional(),
  status: z.string().optional(),
  search: z.string().max(200).optional(),
  before: whole(1, Number.MAX_SAFE_INTEGER).optional(),
});
const replayRequest = z.object({ confirmed: z.literal(true), values: z.array(z.string()).default([]) });

function validated<T>(schema: z.ZodType<T>, given: unknown): T {
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  throw new ArgusError('invalid_argument', z.prettifyError(parsed.error), 'Correct the request.');
}

export class Dashboard {
  readonly token = newToken();
  private ticket: string | undefined;
  private readonly panic: PanicStop;
  private readonly replayer: Replayer;

  constructor(
    private readonly archive: Archive,
    private readonly settings: DashboardSettings,
  ) {
    this.panic = new PanicStop(settings.abortFile);
    this.replayer = new Replayer(settings.redaction, this.panic);
  }

  /** A single-use ticket for the token. Any local user can read a browser's arguments, so they never hold the token. */
  newTicket(): string {
    this.ticket = newToken();
    return this.ticket;
  }

  close(): Promise<void> {
    return this.replayer.close();
  }

  listen(port: number): Promise<Listening> {
    const { archive, panic } = this;
    const app = newApp('dashboard')
      .post('/api/ticket', (context) => {
        if (!this.ticket || !hasToken(context, this.ticket))
          return context.json({ error: 'The ticket has been used.' }, 401);
        this.ticket = undefined;
        return context.json({ token: this.token });
      })
      .use('/api/*', async (context, next) => {
        if (hasToken(context, this.token)) return next();
        return context.json(
          { error: 'Open the URL that `argus dashboard` printed. Its token changes at each start.' },
          401,
        );
      })
      // Registered before anything that touches a database, which may be locked or corrupt.
      .post('/api/panic', (context) => {
        withStorageErrors(`${panic.path} cannot be created`, () => panic.turnOn(), 'end the server');
        return context.json({ aborted: true });
      })
      .use(
        '/api/*',
        bodyLimit({
          maxSize: MAX_BODY_BYTES,
          onError: (context) => context.json({ error: 'The request is too large.' }, 413),
        }),
        (_, next) => archive.refresh().then(next),
      )
      .get('/api/pulse', (context) =>
        context.json<Heartbeat>({ revision: archive.revision, aborted: panic.isOn, abort_file: panic.path }),
      )
      .post('/api/ingest', async (context) => {
        await archive.ingest(validated(batchSchema, parseJson(await context.req.text())));
        return context.json({});
      })
      .get('/api/runs', (context) =>
        context.json(
          archive.runs(validated(whole(1, 10_000).default(50), context.req.query('most')), context.req.query('with')),
        ),
      )
      .route('/api/runs/:run', this.runRoutes());
    return listenOnLoopback(app, port);
  }

  private runRoutes(): Hono {
    const { archive } = this;
    const idOf = ({ req }: Context): string => req.param('run') ?? '';
    const callOf = (context: Context): RecordedCall =>
      findCall(archive, this.settings.configured, idOf(context), Number(context.req.param('number')));
    const ownRun = (context: Context): Run => {
      const { ledger } = archive.sourceOf(idOf(context));
      if (ledger) return new Run(ledger, undefined, idOf(context));
      throw new ArgusError('no_match', "Only Argus's own runs have this view.", 'Choose one of those runs.');
    };
    return new Hono()
      .get('/calls', (context) => {
        const { history } = archive.sourceOf(idOf(context));
        const calls = history.calls(idOf(context), validated(filter, context.req.query()));
        return context.json<CallPage>({ calls: calls.slice(0, PAGE_SIZE), more: calls.length > PAGE_SIZE });
      })
      .get('/calls/:number{\\d+}', (context) =>
        Response.json(this.detailOf(callOf(context)), { headers: { 'cache-control': 'no-store' } }),
      )
      .post('/calls/:number{\\d+}/replay', async (context) => {
        const { values } = validated(replayRequest, parseJson(await context.req.text()));
        return context.json(await this.replayer.replay(idOf(context), callOf(context), values));
      })
      .get('/statistics', (context) => context.json(archive.statistics(idOf(context))))
      .get('/review', (context) => context.json(reviewOf(ownRun(context))))
      .get('/filmstrip', (context) =>
        context.json(filmstripOf(ownRun(context), validated(whole(0, 1e9).default(0), context.req.query('offset')))),
      )
      .get('/test', (context) =>
        context.body(storedTest(ownRun(context), context.req.query('path') ?? ''), 200, {
          'content-type': 'application/octet-stream',
        }),
      )
      .get('/picture', (context) => {
        const path = context.req.query('path') ?? '';
        return context.body(new Uint8Array(storedScreenshot(ownRun(context), path)), 200, {
          'content-type': path.endsWith('.jpg') ? 'image/jpeg' : 'image/png',
        });
      });
  }

  private detailOf({ launch, result, isResultCut: _, ...call }: RecordedCall): CallDetail {
    const parts: { mimeType?: unknown; data?: unknown }[] = [Object(result).content].flat().map(Object);
    const images = parts.flatMap(({ mimeType, data }) => {
      const isImage = typeof mimeType === 'string' && SCREENSHOT_TYPE.test(mimeType);
      return isImage && typeof data === 'string' && /^[\w+/=]+$/.test(data) ? `data:${mimeType};base64,${data}` : [];
    });
    return {
      ...call,
      result: result === undefined ? undefined : formatResult(result),
      images,
      replay:
        typeof launch === 'string'
          ? { refusal: launch }
          : {
              command: shellLine(new Redactor({ ...this.settings.redaction, enabled: true }).redactCommand(launch)),
              cwd: launch.cwd,
              hidden: findRedacted(call.arguments),
            },
    };
  }
}
