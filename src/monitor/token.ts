import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { Context } from 'hono';
import { sha256Of } from '../ledger/run.js';

export const newToken = (): string => randomBytes(24).toString('base64url');

export const hasToken = ({ req }: Context, token: string): boolean =>
  timingSafeEqual(Buffer.from(sha256Of(req.header('authorization') ?? '')), Buffer.from(sha256Of(`Bearer ${token}`)));
