import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect } from 'vitest';
import { responseSchema } from '../../src/drivers/desktop/protocol/messages.js';
import { METHODS } from '../../src/drivers/desktop/protocol/methods.js';

/** The bare pipe, with none of the server's retries: every line must be a valid answer. */
export function openPipe([command, ...args], env) {
  const child = spawn(command, args, { env, stdio: ['pipe', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  const waiting = new Map();
  let lastId = 0;
  createInterface({ input: child.stdout }).on('line', (line) => {
    const response = responseSchema.parse(JSON.parse(line));
    waiting.get(response.id)(response);
    waiting.delete(response.id);
  });

  const write = (line, id) => {
    child.stdin.write(`${line}\n`);
    return new Promise((answered) => waiting.set(id, answered));
  };
  const send = (method, params = {}, deadline_ms = 60_000) => {
    const id = ++lastId;
    const cancel = () => child.stdin.write(`${JSON.stringify({ cancel: id })}\n`);
    return Object.assign(write(JSON.stringify({ id, method, params, deadline_ms }), id), { cancel });
  };
  const call = async (method, params?) => {
    const { result, error } = await send(method, params);
    expect(error).toBeUndefined();
    return METHODS[method].result.parse(result);
  };
  return { child, exited, write, send, call };
}
