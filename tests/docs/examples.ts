// What is wrong with a page's examples and links, in words.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import GithubSlugger from 'github-slugger';
import { parse as parseYaml } from 'yaml';
import { parseClause } from '../../src/compat/clause.js';
import { capabilitiesOf } from '../../src/drivers/factory.js';
import { readScenario } from '../../src/scenarios/format/scenario.js';
import { readConfig } from '../../src/scenarios/model/config.js';
import { parseArguments } from '../../src/tools/arguments.js';
import { toolsOf } from '../../src/tools/catalog.js';
import { newProject } from '../support/project.js';
import { commandProblems } from './commands.js';
import { read, tokensIn } from './pages.js';

const CALL = /^ *([a-z][a-z_]*) +(\{(?:".*|\}))/gm;
// Steps that are shown alone must suit one kind of target.
const ANY_TARGET = ['{url: localhost}', '{app: notes}', '{command: sh}'];

const failureOf = async (check) => {
  try {
    await check();
    return [];
  } catch (error) {
    return [error.message];
  }
};

export async function exampleProblems(markdown) {
  const problems = [];
  let html = '';
  for (const { lang, text } of tokensIn(markdown, 'code')) {
    if (lang === 'html') html = text;
    else if (lang === 'json') problems.push(failureOf(() => JSON.parse(text)));
    else if (/^ya?ml$/.test(lang)) problems.push(failureOf(() => checkYaml(text, html)));
    else if (/^(?:sh|bash|shell|console)$/.test(lang)) problems.push(commandProblems(text));
    else for (const [, name, json] of text.matchAll(CALL)) problems.push(failureOf(() => checkCall(name, json)));
  }
  return (await Promise.all(problems)).flat();
}

function checkCall(name, json) {
  const tool = toolsOf('full').find((each) => each.name === name);
  if (!tool) throw new Error(`there is no tool ${name}`);
  const { verify } = parseArguments(tool, JSON.parse(json));
  // The tool takes any clause, so that a bad one loses no finding.
  if (verify) parseClause(verify, capabilitiesOf({ platform: verify.crash ? 'screen' : 'web' }));
}

async function checkYaml(text, html) {
  const { target, steps, model, budgets } = parseYaml(text);
  const { write, argus } = newProject();
  if (model || budgets) return readConfig(write('config.yaml', text));
  if (!target && !steps) return;
  if (!target) {
    const failures = await Promise.all(
      ANY_TARGET.map((each) => failureOf(() => readScenario(write('example.test.yaml', `target: ${each}\n${text}`)))),
    );
    if (failures.every((failure) => failure.length > 0)) throw new Error(failures[0][0]);
    return;
  }
  const { file } = readScenario(write('example.test.yaml', text));
  const isLocalPage = html && /^[\w./-]+\.html$/.test(target.url);
  if (isLocalPage) write(target.url, html);
  if (!isLocalPage && !target.command) return;
  const { exitCode, stdout, stderr } = await argus(['run', file]);
  if (exitCode !== 0) throw new Error(`argus run exited with ${exitCode}: ${stdout}${stderr}`);
}

export function linkProblems(page, markdown) {
  return tokensIn(markdown, 'link', 'image').flatMap(({ href }) => {
    if (/^[a-z]+:/.test(href)) return [];
    const [path, anchor] = decodeURI(href).split('#');
    const file = join(dirname(page), path);
    if (path && !existsSync(file)) return `${href}: there is no such file`;
    if (!anchor) return [];
    const slugger = new GithubSlugger();
    const anchors = tokensIn(path ? read(file) : markdown, 'heading').map(({ text }) => slugger.slug(text));
    return anchors.includes(anchor) ? [] : `${href}: there is no such heading`;
  });
}
