import type { JSX } from 'preact';
import type { Figure, FindingView } from '../monitor/api.js';
import { Tag, useFile } from './parts.js';

// The index and a finding, with the markup that the report's styles expect.

export function Index({ findings, linkTo }: { findings: FindingView[]; linkTo(id: string): string }): JSX.Element {
  return (
    <ol class="index" aria-label="Findings by severity">
      {findings.map(({ id, title, severity, verdict, verdictLabel, page, url }) => (
        <li key={id} class={verdict === 'not_reproduced' ? 'refuted' : undefined}>
          <Tag of={severity} />
          <a href={linkTo(id)} onClick={() => document.getElementById(id)?.scrollIntoView()}>
            {title}
          </a>
          <Tag of={verdict} label={verdictLabel} />
          <span class="address" title={url}>
            {page}
          </span>
        </li>
      ))}
    </ol>
  );
}

export function FindingCard({ run, finding }: { run: string; finding: FindingView }): JSX.Element {
  const { id, title, severity, verdict, verdictLabel, type, url, description, expected, actual, check } = finding;
  const { steps, reportedSteps, minimalSteps, figures, animation, tests, testHint } = finding;
  const [first, ...others] = figures.map((figure) => <Picture key={figure.caption} run={run} figure={figure} />);
  return (
    <article class="card finding" id={id} tabIndex={-1}>
      <header>
        <h3>{title}</h3>
        <Tag of={severity} />
        <Tag of={verdict} label={verdictLabel} />
        <span class="soft">{[id, type].filter(Boolean).join(' · ')}</span>
      </header>
      <p class="address">{url}</p>
      {description && <p>{description}</p>}
      <div class="halves">
        {(expected || actual || check) && (
          <div>
            {(expected || actual) && <h4>The agent's report</h4>}
            <Outcome expected={expected} actual={actual} />
            {check && (
              <>
                <h4>Argus's check</h4>
                <Outcome expected={check.expected} actual={check.actual} />
                <p class={check.basis && 'soft'}>{check.result}</p>
                {check.basis && (
                  <p class="basis" data-basis={check.basis}>
                    Basis: {check.basis}. {check.basisMeaning}
                  </p>
                )}
              </>
            )}
          </div>
        )}
        <div>
          {steps.length > 0 && <h4>Steps</h4>}
          <Steps steps={steps} />
          {minimalSteps.length > 0 && <h4>Minimal steps</h4>}
          <Steps steps={minimalSteps} />
          {reportedSteps.length > 0 && (
            <details>
              <summary>As the agent worded them</summary>
              <Steps steps={reportedSteps} />
            </details>
          )}
        </div>
      </div>
      <div class="halves">
        {first}
        {animation.length > 0 && <Animation run={run} finding={finding} />}
        {others}
      </div>
      <footer>
        {tests.map((test) => (
          <TestLink key={`${test.path} ${test.isMissing}`} run={run} test={test} />
        ))}
        {testHint && <p class="soft">No test. {testHint}</p>}
      </footer>
    </article>
  );
}

const Steps = ({ steps }: { steps: string[] }): JSX.Element | null =>
  steps.length > 0 ? (
    <ol>
      {steps.map((step, index) => (
        <li key={index}>{step}</li>
      ))}
    </ol>
  ) : null;

const Outcome = ({ expected, actual }: Pick<FindingView, 'expected' | 'actual'>): JSX.Element | null =>
  expected || actual ? (
    <dl class="outcome">
      {expected && <dt>Expected</dt>}
      {expected && <dd>{expected}</dd>}
      {actual && <dt class="actual">Actual</dt>}
      {actual && <dd>{actual}</dd>}
    </dl>
  ) : null;

function Picture({ run, figure, style }: { run: string; figure: Figure; style?: string }): JSX.Element {
  const { caption, screenshot, sizeStyle, markStyle } = figure;
  const source = useFile(run, 'picture', 'path' in screenshot ? screenshot.path : undefined);
  const why = 'missing' in screenshot ? screenshot.missing : 'Its file is missing or altered.';
  return (
    <figure style={style}>
      <figcaption title={caption}>{caption}</figcaption>
      {source === null ? (
        <p class="soft">No screenshot. {why}</p>
      ) : (
        <a class="shot" style={sizeStyle} href={source} target="_blank" rel="noreferrer">
          {source && <img src={source} alt={caption} />}
          {source && markStyle && <span class="failing" style={markStyle} />}
        </a>
      )}
    </figure>
  );
}

function Animation({ run, finding: { id, animation } }: { run: string; finding: FindingView }): JSX.Element {
  const control = (value: string, text: string, style?: string, label?: string): JSX.Element => (
    <label key={value} style={style} title={label}>
      <input type="radio" name={`animation-${id}`} value={value} aria-label={label} />
      {text}
    </label>
  );
  return (
    // A new key restarts all frames together when a later check replaces them.
    <div class="animation" key={animation.length}>
      <div class="frames">
        {animation.map((frame) => (
          <Picture key={frame.style} run={run} figure={frame} style={frame.style} />
        ))}
      </div>
      <div class="controls" role="radiogroup" aria-label="Animation">
        {control('play', 'Play')}
        {control('pause', 'Pause')}
        {animation.map(({ style, caption }, index) =>
          control(`${index + 1}`, `${index + 1}`, style, `Frame ${index + 1}: ${caption}`),
        )}
      </div>
    </div>
  );
}

function TestLink({ run, test }: { run: string; test: FindingView['tests'][number] }): JSX.Element {
  const source = useFile(run, 'test', test.isMissing ? undefined : test.path);
  if (source === null) return <p class="soft">The test {test.name} is missing.</p>;
  return (
    <p>
      Test:{' '}
      <a href={source} download={test.name}>
        {test.name}
      </a>
    </p>
  );
}
