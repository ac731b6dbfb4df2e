import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { CallDetail, Replayed } from '../monitor/api.js';
import { JSON_PLACEHOLDER, PLACEHOLDER } from '../secrets/redaction.js';
import { plural } from '../tree/text.js';
import { duration, Problem, Tag } from './parts.js';
import { type ApiResult, fetchResult } from './requests.js';

type Plan = Exclude<CallDetail['replay'], { refusal: string }>;

const LINES_AROUND = 3;
const MAX_LINES = 2000;

export function Replay({ path, call, plan }: { path: string; call: CallDetail; plan: Plan }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [outcome, setOutcome] = useState<ApiResult<Replayed> & { isRunning?: boolean }>({});
  const send = async (event: SubmitEvent): Promise<void> => {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    const values = new FormData(form).getAll('value');
    dialog.current?.close();
    setOutcome({ isRunning: true });
    setOutcome(await fetchResult(`${path}/replay`, { confirmed: true, values }));
  };
  return (
    <>
      <p class="replay">
        <button type="button" disabled={outcome.isRunning} onClick={() => dialog.current?.showModal()}>
          {outcome.isRunning ? 'Replaying…' : 'Replay…'}
        </button>
      </p>
      <Problem>{outcome.error}</Problem>
      {outcome.data && <Difference replayed={outcome.data} />}
      <dialog
        ref={dialog}
        aria-label="Replay this call?"
        onClose={({ currentTarget }) => currentTarget.querySelector('form')?.reset()}
      >
        <form onSubmit={send}>
          <h3>Replay {call.tool}?</h3>
          <p class="notice">Its side effects happen again: whatever it wrote, sent, clicked or deleted.</p>
          <p>
            The call goes to this server, started in <code>{plan.cwd}</code>. It keeps running for more replays.
          </p>
          <pre>{plan.command}</pre>
          {plan.hidden.map(({ path: steps, stored }) => {
            const isWhole = stored === PLACEHOLDER || stored === JSON_PLACEHOLDER;
            const name = steps.join('.');
            return isWhole ? (
              <label key={name}>
                {name} was redacted. Enter it{stored === JSON_PLACEHOLDER && ' as JSON'}:
                <input name="value" type="password" autocomplete="off" required />
              </label>
            ) : (
              <label key={name}>
                Part of {name} was redacted. Fill it in:
                <textarea name="value" defaultValue={stored} required />
              </label>
            );
          })}
          <div class="filters">
            <button type="button" onClick={() => dialog.current?.close()}>
              Cancel
            </button>
            <button type="submit" class="danger">
              Replay
            </button>
          </div>
        </form>
      </dialog>
    </>
  );
}

function Difference({ replayed: { same, uncompared, status, ms, diff } }: { replayed: Replayed }): JSX.Element {
  const isNear = diff.map((_, index) =>
    diff.slice(Math.max(0, index - LINES_AROUND), index + LINES_AROUND + 1).some((line) => line[0] !== ' '),
  );
  const lines = diff.flatMap((line, index) => (isNear[index] ? [line] : isNear[index - 1] ? ['…'] : []));
  return (
    <section aria-label="Difference">
      <h4>
        {same
          ? 'The replay gave the same result'
          : uncompared && lines.length === 0
            ? 'It is not known whether the result is the same'
            : 'The replay (+) differs'}{' '}
        <Tag of={status} /> {duration(ms)}
      </h4>
      {uncompared && <p class="notice">Part of the result is {uncompared}, and was not compared.</p>}
      {lines.length > 0 && (
        <pre>
          {lines
            .slice(0, MAX_LINES)
            .map((line) =>
              line[0] === '+' ? <ins>{line}</ins> : line[0] === '-' ? <del>{line}</del> : <span>{line}</span>,
            )}
        </pre>
      )}
      {lines.length > MAX_LINES && <p class="soft">{plural(lines.length - MAX_LINES, 'more line')} not shown.</p>}
    </section>
  );
}
