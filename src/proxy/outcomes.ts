// What an answer means for a tool call. A server may ask for input first, or answer with a task that the client polls.

export type Message = Record<string, unknown>;

export type Outcome =
  | { kind: 'ended'; status: 'completed' | 'error' | 'cancelled'; result: unknown }
  /** The client sends the call again, with the input. */
  | { kind: 'needs input' }
  | { kind: 'task'; taskId: unknown }
  /** The task's result follows, in the answer to `tasks/result`. */
  | { kind: 'status'; status: 'completed' | 'error'; result: unknown }
  | { kind: 'running' };

export const fieldsOf = (value: unknown): Message =>
  typeof value === 'object' && value !== null ? (value as Message) : {};

/** For the answer to `tools/call` or `tasks/result`. */
export function outcomeOfCall({ result = {}, error }: Message): Outcome {
  if (error) return { kind: 'ended', status: 'error', result: { error } };
  const { resultType, taskId, task, content, isError } = fieldsOf(result);
  if (resultType === 'input_required') return { kind: 'needs input' };
  if (resultType === 'task') return { kind: 'task', taskId };
  if ('taskId' in fieldsOf(task) && !content) return { kind: 'task', taskId: fieldsOf(task).taskId };
  return { kind: 'ended', status: isError === true ? 'error' : 'completed', result: result ?? {} };
}

/** For a task's state. Since 2026-07-28 it holds the result. */
export function outcomeOfTask(task: Message): Outcome {
  const { status, statusMessage, result, error } = task;
  if (status === 'cancelled') return { kind: 'ended', status, result: task };
  if (status !== 'completed' && status !== 'failed') return { kind: 'running' };
  if (result || error) return outcomeOfCall({ result, error });
  return status === 'failed'
    ? { kind: 'status', status: 'error', result: { error: { message: statusMessage ?? 'The task failed.' } } }
    : { kind: 'status', status, result: task };
}
