// What a run under a fault shows, beside a clean run and one that left the save out.
import { isDeepStrictEqual } from 'node:util';
import type { ActionOf } from '../actions/index.js';
import { type Assertion, isAssertion, subjectsOf } from '../assertions/index.js';
import { type KnownView, placeKey } from '../assertions/shared/view-history.js';
import { isCrash } from '../drivers/exit.js';
import { title } from '../locator/describe.js';
import { targetOf } from '../runner/effect.js';
import type { RunnableStep } from '../runner/written-steps.js';
import { hasCode } from '../system/errors.js';
import { ancestors, isReachable, type Snapshot, type UiElement } from '../tree/element.js';
import { rowOf } from '../tree/neighbours.js';
import { AROUND_CONTENT, categoryOf, isControl } from '../tree/roles.js';
import { clip, quote } from '../tree/text.js';
import { occurrences, visibleLines } from '../tree/visible-text.js';
import { dataOf, isLoad, type Save, steadyForm } from './save.js';
import type { StepTrace, Trace } from './trace.js';

const MAX_TEXT_LENGTH = 200;

export type Symptom = 'lost' | 'damaged' | 'duplicated' | 'crash' | 'hang';

/** It becomes a finding only if two more fresh starts bear it out. */
export interface Suspicion {
  symptom: Symptom;
  steps: RunnableStep[];
  should: Assertion;
  views: KnownView[];
  /** What stood for {run}, if `should` looks for that. */
  word?: string;
}

export interface Outcome {
  outcome: 'passed' | 'inconclusive' | 'no_effect';
  detail: string;
}

export interface Baseline {
  clean: Trace;
  /** Without the save, so it ends with the data that was there before. */
  control: Trace;
  save: Save;
}

const firstLine = (text = ''): string => text.split('\n')[0] ?? '';
const hasFailed = ({ result, error }: StepTrace): boolean => !!error || (result?.outcome ?? 'passed') !== 'passed';

export function judge(run: Trace, baseline: Baseline): Outcome | Suspicion {
  const { fault } = run.runner;
  const last = run.steps.at(-1) as StepTrace;
  const stopped = (): Outcome => ({
    outcome: 'inconclusive',
    detail: `Step ${run.steps.length} failed${fault ? '' : ' before the fault, so check that each run begins with the same data'}: ${firstLine(last.error?.message)}`,
  });
  if (!fault?.hasActed && !(fault && last.error && crashOf(last))) return stopped();
  const crash = crashOf(last);
  if (crash) {
    const should = { kind: 'still_running', seconds: 3, type: crash } as const;
    return { symptom: crash, steps: withoutSuccess(run.steps), should, views: [] };
  }
  if (!fault.hasEnded) return stopped();
  if (!fault.hasTakenEffect) return { outcome: 'no_effect', detail: 'The app never ran into it.' };

  const restartAt = run.steps.findIndex(({ step }, at) => at > baseline.save.at && isLoad(step));
  const failure = run.steps.slice(restartAt).find(hasFailed);
  if (!failure)
    return (
      duplicate(run, baseline) ??
      damage(run, baseline, true) ?? { outcome: 'passed', detail: 'The data was saved all the same.' }
    );
  if (fault.action.name === 'pressed_twice')
    return (
      duplicate(run, baseline) ?? {
        outcome: 'inconclusive',
        detail: `The second press may have undone or changed the first: ${firstLine(failure.result?.message ?? failure.error?.message)}`,
      }
    );
  const wasSilenced = fault.action.name === 'killed_during_save' && restartAt === baseline.save.at + 2;
  const unsaid = baseline.save.dialogs.find((text) => !fault.dialogs.map(steadyForm).includes(steadyForm(text)));
  const admission =
    fault.admission ??
    (wasSilenced
      ? 'It was killed before it showed anything.'
      : unsaid && `It did not show its dialog ${quote(unsaid)}.`);
  if (!admission) {
    const found = loss(run, failure, baseline);
    return 'symptom' in found ? found : (damage(run, baseline, false) ?? found);
  }
  const unchecked = isComparable(run, baseline)
    ? ''
    : ' Earlier data was not compared, as the steps end elsewhere without the save.';
  return damage(run, baseline, false) ?? { outcome: 'passed', detail: admission + unchecked };
}

function viewsIn({ runner, end }: Trace, text: string): KnownView[] {
  const isKeptInField = end?.elements.some(
    ({ role, value = '' }) => categoryOf(role) === 'edit' && occurrences([value], text) > 0,
  );
  return runner.state.views.viewsOf(text).map((view) => ({ ...view, ...(isKeptInField && { isKeptInField }) }));
}

function crashOf({ error }: StepTrace): 'crash' | 'hang' | undefined {
  return isCrash(error) ? 'crash' : hasCode(error, 'app_not_responding') ? 'hang' : undefined;
}

/** For a symptom that counts whatever the app has said: the actions, without those that stand for its success state. */
function withoutSuccess(traces: StepTrace[]): RunnableStep[] {
  const steps = traces.map(({ step }) => step);
  const at = steps.findIndex(({ kind }) => kind === 'fault');
  const restartAt = steps.findIndex((step, index) => index > at && isLoad(step));
  const { passes_if_reported: _, usual: __, ...fault } = steps[at] as ActionOf<'fault'>;
  const rest = restartAt < 0 ? [] : steps.slice(restartAt).filter((step) => !isAssertion(step));
  return [...steps.slice(0, at), fault, ...steps.slice(at + 1, at + 2), ...rest];
}

function loss(run: Trace, failure: StepTrace, { clean, save }: Baseline): Outcome | Suspicion {
  const steps = run.steps.map(({ step }) => step);
  const at = run.steps.indexOf(failure);
  const { step, result, error } = failure;
  // A step that opens the record fails for want of it.
  const named =
    isAssertion(step) || !hasCode(error, 'no_match')
      ? undefined
      : dataOf(run.planned).find((text) => occurrences([targetOf(step) ?? ''], text) > 0);
  const should: Assertion | undefined = named
    ? { kind: 'text_visible', text: named, within: 5 }
    : result?.outcome === 'failed'
      ? (step as Assertion)
      : undefined;
  if (!should)
    return { outcome: 'inconclusive', detail: `After the restart: ${firstLine(result?.message ?? error?.message)}` };

  const known = new Set(
    [clean.steps[save.at]?.before ?? [], run.steps[save.at]?.before ?? [], save.views]
      .flat()
      .flatMap((view) => visibleLines(view).map(steadyForm)),
  );
  const final = run.runner.fault?.views.at(-1);
  const other =
    final && visibleLines(final).find((line) => /\p{L}/u.test(steadyForm(line)) && !known.has(steadyForm(line)));
  if (other)
    return {
      outcome: 'inconclusive',
      detail: `The data is gone, but beside its success state the app showed ${quote(clip(other, MAX_TEXT_LENGTH))}, which may report the failure.`,
    };
  // The clean run has the same steps, but for the fault and any derived success state, with its own {run}.
  const twin = clean.steps[at - 1 - save.derived.length]?.step as RunnableStep;
  const texts = isAssertion(twin) ? subjectsOf(twin) : dataOf(clean.planned);
  return {
    symptom: 'lost',
    steps: steps.slice(0, at),
    should,
    views: texts.flatMap((text) => viewsIn(clean, text)),
  };
}

/** The texts of rows and fields. The rest of a view is the app's own, and may rightly differ after a fault. */
function recordsIn(view: Snapshot | undefined): string[] {
  const texts = (view?.elements ?? []).filter(isReachable).flatMap((element) => {
    const { role, name, value = '', children } = element;
    if (ancestors(element).some((one) => AROUND_CONTENT.includes(one.role) || one.region?.kind === 'top bar'))
      return [];
    if (role === 'text area' || role === 'text field') return value.split('\n');
    const isText = role === 'cell' || (!!rowOf(element) && (role === 'link' || !isControl(role)) && role !== 'image');
    return isText && children.length === 0 ? [value || name] : [];
  });
  return texts.map((text) => text.trim()).filter((text) => /\p{L}{2}/u.test(text) && text.length <= MAX_TEXT_LENGTH);
}

const placeOf = ({ url = '' }: Snapshot): string => (url ? steadyForm(placeKey(url)) : '');

const isComparable = ({ end }: Trace, { control }: Baseline): boolean =>
  !!end && !!control.end && placeOf(end) === placeOf(control.end);

function damage(run: Trace, baseline: Baseline, hasSaved: boolean): Suspicion | undefined {
  const { clean, control } = baseline;
  if (!run.end || !isComparable(run, baseline)) return undefined;
  const [before, saved] = [recordsIn(control.end), recordsIn(clean.end)];
  // Where each run adds a record, a list of the latest few rightly drops its oldest.
  const isPilingUp = !isDeepStrictEqual(dataOf(run.planned), dataOf(clean.planned));
  if (isPilingUp && recordsIn(run.end).length >= before.length) return undefined;
  const shown = (view: Snapshot | undefined): string[] =>
    view ? visibleLines(view, { values: true }).map(steadyForm) : [];
  const [now, kept, earlier] = [shown(run.end), shown(clean.end), shown(control.end)];
  const isIn = (lines: string[], text: string): boolean => lines.some((line) => line.includes(steadyForm(text)));
  // A text that the save replaces is rightly gone once some of what replaces it is there.
  const isReplaced = hasSaved || saved.some((text) => !before.includes(text) && isIn(now, text));
  // A name that is only for screen readers never showed.
  const text = before.find((one) => isIn(earlier, one) && !isIn(now, one) && (isIn(kept, one) || !isReplaced));
  if (!text) return undefined;
  const should = { kind: 'text_visible', text, in_fields: true, within: 5 } as const;
  return {
    symptom: 'damaged',
    steps: withoutSuccess(run.steps),
    should,
    views: viewsIn(control, text),
  };
}

function duplicate(run: Trace, { clean, control }: Baseline): Suspicion | undefined {
  const elementsIn = (view: Snapshot | undefined): UiElement[] =>
    (view?.elements ?? []).filter((one) => isReachable(one) && one.children.length === 0);
  const [data, cleanData] = [dataOf(run.planned), dataOf(clean.planned)];
  for (const [index, text] of data.entries()) {
    const record = elementsIn(run.end).find(({ name }) => occurrences([name], text) > 0);
    if (!record) continue;
    const twin = record.name.replace(text, () => cleanData[index] ?? text);
    const times = ({ end }: Trace, wanted: string): number =>
      elementsIn(end).filter(({ role, name }) => role === record.role && name === wanted).length;
    const once = times(clean, twin);
    // With a word of its own in each run, the control finds the clean run's record.
    const before = twin === record.name ? times(control, twin) : 0;
    if (once <= before || times(run, record.name) <= once) continue;
    const should = { kind: 'count', of: title(record), at_most: once, within: 5 } as const;
    return { symptom: 'duplicated', steps: withoutSuccess(run.steps), should, views: [] };
  }
  return undefined;
}
