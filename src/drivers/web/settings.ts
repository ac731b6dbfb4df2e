import type { RequestGuard } from './request-guard.js';

export interface WebSettings {
  browserPath: string | undefined;
  browserEndpoint: string | undefined;
  unsafe: boolean;
  ignoreCertificateErrors: boolean;
  /** user:password, for the origin that a session starts at. */
  httpCredentials: string | undefined;
  allowClipboard: boolean;
  fileRoots: string[];
  /** Undefined allows every origin. */
  allowedOrigins: string[] | undefined;
  requestGuard?: RequestGuard;
  allowSensitiveReads: boolean;
  maxRequests: number;
  maxErrors: number;
  maxDownloads: number;
  maxDialogs: number;
  maxBodyKept: number;
  maxBodyRead: number;
  readUnknownLength: boolean;
}
