export const ERROR_CODES = [
  'aborted',
  'ambiguous',
  'app_exited',
  'app_not_found',
  'app_not_responding',
  'browser_unavailable',
  'budget_exhausted',
  'cancelled',
  'desktop_unavailable',
  'helper_failed',
  'internal',
  'interrupted',
  'invalid_argument',
  'model_unavailable',
  'navigation_failed',
  'no_match',
  'no_session',
  'not_actionable',
  'outcome_unknown',
  'permission_denied',
  'session_expired',
  'storage_failed',
  'timeout',
  'unsupported',
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

/** A failure that names its cause (`message`) and what to do about it (`next`). */
export class ArgusError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly next: string,
    readonly data: Readonly<Record<string, unknown>> = {},
  ) {
    super(message);
  }

  /** A copy of this error with a line appended to its message. */
  withDetail(sentence: string, data: Record<string, unknown> = {}): ArgusError {
    return new ArgusError(this.code, `${this.message}\n${sentence}`, this.next, { ...this.data, ...data });
  }
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is ArgusError {
  return error instanceof ArgusError && codes.includes(error.code);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function toArgusError(error: unknown): ArgusError {
  if (error instanceof ArgusError) return error;
  return new ArgusError(
    'internal',
    `Internal error in Argus: ${messageOf(error)}`,
    'This is a bug in Argus, not in the app. Observe before repeating an action.',
  );
}
