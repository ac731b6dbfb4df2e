import { setTimeout as sleep } from 'node:timers/promises';
import type { Params, Result } from '../../drivers/desktop/protocol/methods.js';
import { ArgusError } from '../../system/errors.js';
import { atom, x11 } from './display.js';

const ANSWER_TIMEOUT_MS = 2000;
// The addon reads no more of a property.
const MAX_BYTES = 65_536;
const TEXT_TARGETS = { UTF8_STRING: 'utf8', 'text/plain;charset=utf-8': 'utf8', STRING: 'latin1' } as const;

async function convert(target: string, signal: AbortSignal): Promise<Buffer | number[]> {
  const window = x11().convertSelection(atom('CLIPBOARD'), atom(target));
  for (const end = performance.now() + ANSWER_TIMEOUT_MS; performance.now() < end; await sleep(2, 0, { signal })) {
    const answer = x11().property(window, atom(target));
    if (answer) return answer;
  }
  throw new ArgusError('timeout', 'The app that holds the clipboard does not answer.', 'Try again.');
}

export async function clipboard({ since }: Params<'clipboard'>, signal: AbortSignal): Promise<Result<'clipboard'>> {
  const owner = x11().selectionOwner(atom('CLIPBOARD'));
  if (!owner) return { version: 'empty' };
  const targets = [...(await convert('TARGETS', signal))];
  const offers = (target: string): boolean => targets.includes(atom(target));
  // The time at which the owner took the clipboard tells its second copy from its first.
  const version = `${owner} ${offers('TIMESTAMP') ? (await convert('TIMESTAMP', signal)).join() : ''}`;
  const [target, encoding] = Object.entries(TEXT_TARGETS).find(([name]) => offers(name)) ?? [];
  if (since === undefined || since === version || !target) return { version };
  const answer = await convert(target, signal);
  // Numbers announce a transfer in pieces.
  if (Buffer.isBuffer(answer) && answer.length < MAX_BYTES) return { version, text: answer.toString(encoding) };
  throw new ArgusError('not_actionable', 'It holds more than 64 KB of text.', 'Copy less.');
}
