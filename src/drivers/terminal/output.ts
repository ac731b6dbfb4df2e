import { readSync } from 'node:fs';
import type { Socket } from 'node:net';
import type { IPty } from '@lydell/node-pty';

const CHUNK_BYTES = 4096;
// More than a terminal holds, and an end to it if a child that was left behind keeps printing.
const MAX_LAST_CHUNKS = 256;

/**
 * Hands over every byte that the program prints. node-pty closes the terminal at the hang-up, or 200 ms after the exit,
 * with output still unread. It has no hook for that moment, so its stream is used directly.
 */
export function onOutput(pty: IPty, take: (bytes: Uint8Array) => void): void {
  const { _socket: stream, fd } = pty as unknown as { _socket: Socket; fd: number };
  // Bytes, because a character may be split between the stream and the last read.
  stream.setEncoding('latin1');
  pty.onData((data) => take(Buffer.from(data, 'latin1')));
  const destroy = stream.destroy.bind(stream);
  stream.destroy = (error?: Error): Socket => {
    for (let count = 0; count < MAX_LAST_CHUNKS && !stream.destroyed; count++) {
      const chunk = readWaiting(fd);
      if (chunk.length === 0) break;
      take(chunk);
    }
    return destroy(error);
  };
}

function readWaiting(fd: number): Uint8Array {
  const chunk = Buffer.alloc(CHUNK_BYTES);
  try {
    return chunk.subarray(0, readSync(fd, chunk));
  } catch {
    // An empty terminal answers EAGAIN, or EIO once it is hung up.
    return chunk.subarray(0, 0);
  }
}
