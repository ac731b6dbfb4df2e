import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ESCAPINGS, SPELLINGS } from '../../secrets/encodings.js';
import { filesUnder } from '../../support/host.js';
import { sharedServer } from '../../support/site.js';

const open = sharedServer();
const storedIn = (home) => Buffer.concat(filesUnder(join(home, 'argus-reports')).map((path) => readFileSync(path)));

test('a typed secret is in no reply and no output file, in any encoding', async () => {
  const unit = fc.constantFrom(...'kQ83 üé&+%"<@/');
  const [secret] = fc
    .sample(fc.string({ unit, minLength: 12, maxLength: 12 }), { seed: 15 })
    .map((text) => `Zq7${text}x`);
  const forms = [...Object.values({ ...SPELLINGS, ...ESCAPINGS }).map((encode) => encode(secret)), secret.slice(0, -1)];
  const { argus, home, received } = await open(
    {
      '/': `<h1>Conta</h1><label>Nenosiri <input type=password id=p></label><button onclick="enter()">Entrar</button><pre id=o></pre>
        <script>async function enter() {
          const forms = await (await fetch('/echo', { method: 'POST', body: p.value })).json();
          o.textContent = ['Saldo: NaN', ...forms].join('\\n');
          console.error(forms.join(' | '));
          history.replaceState(0, '', '?k=' + p.value);
          say(p.value);
        }</script>`,
      '/echo': (response) => response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(forms)),
    },
    // Stored before it is known to be a secret.
    { goals: [`Entrar com ${secret}`] },
  );
  const steps = [{ type: { into: 'Nenosiri', text: secret } }, { click: 'Entrar' }, { text_visible: 'Saldo' }];
  const replies = [await argus.must('run_steps', { steps, save_as: 'entrar' })];
  await received(secret);
  for (const [tool, args] of [
    ['observe'],
    ['get_errors'],
    ['network_request', { url_substring: '/echo' }],
    [
      'record_bug',
      { title: `NaN com ${secret}`, severity: 'high', verify: { steps, should: [{ text_absent: 'NaN' }] } },
    ],
    ['export_test', { finding_id: 'F1' }],
    ['end_session'],
  ])
    replies.push(await argus.must(tool, args));
  expect(replies[4].data.verdict).toBe('verified');
  const all = Buffer.concat([
    storedIn(home),
    Buffer.from(JSON.stringify(replies.map(({ raw }) => raw)) + argus.stderr()),
  ]);
  expect(all.includes('Saldo: NaN')).toBe(true);
  expect(all.toString().match(/.{0,30}Zq7.{0,60}/g)).toBeNull();
  const wanted = [...forms.flatMap((form) => Object.values(ESCAPINGS).map((encode) => encode(form)))];
  expect(wanted.filter((form) => all.includes(form))).toEqual([]);
});

test('a key that a page shows as text is hidden, and an id beside it is not', async () => {
  const key = (at) => `Zq7${at}f3a9c41be07d5528`;
  const id = (at) => `${at}0b6d2e94ac7713ff`;
  const uuid = '7c1d9e52-3b44-4f0a-9d17-5e8a6b20c3f1';
  const { argus, home } = await open({
    '/': `<h1>Integration</h1><button onclick="shown.hidden = false">Create</button><div id=shown hidden>
    <p>Your API key is <code>${key(1)}</code>.</p>
    <div><div>Admin API key</div><button>Copy</button><div>${key(2)}:${key(3)}</div></div>
    <dl><dt>Client ID<dd>${id(1)}<dt>Client secret<dd>${key(4)}<dt>Token ID<dd>${id(2)}<dt>Access token<dd>${uuid}</dl>
    <p>Copy your token now. You won't be able to see it again.</p><pre>pat_${key(5)}</pre>
    <table><tr><th>Name<th>Token<th>Build<tr><td>Deploy token<td>${key(6)}<td>${id(3)}</table>
    <ul><li>Fix the token<li>${id(4)}</ul><p>Password changed in ${id(5)}</p></div>`,
  });
  const replies = [];
  for (const [tool, args] of [['click_what', { description: 'Create' }], ['observe'], ['end_session']])
    replies.push((await argus.must(tool, args)).raw);
  const all = JSON.stringify(replies) + storedIn(home);
  expect(all.match(/.{0,30}(?:Zq7|7c1d9e52).{0,30}/g)).toBeNull();
  expect([1, 2, 3, 4, 5].map(id).filter((one) => !JSON.stringify(replies[1]).includes(one))).toEqual([]);
});

test('a field is secret by what it does, whatever its label', async () => {
  const fields = {
    Um: '<input style="-webkit-text-security:disc">',
    Dois: '<textarea style="-webkit-text-security:square"></textarea>',
    Três: '<input autocomplete="section-a billing CC-NUMBER">',
    Quatro: '<input type=number autocomplete=one-time-code>',
    Cinco: `<input onfocus="this.type = 'password'">`,
    Seis: `<input oninput="this.real = (this.real ?? '') + event.data; this.value = '•'.repeat(this.real.length)">`,
  };
  const { argus, home, received } = await open(`
    ${Object.entries(fields)
      .map(([label, field]) => `<p><label>${label} ${field}</label>`)
      .join('')}
    <p>${[1, 2, 3, 4, 5, 6].map((box) => `<input maxlength=1 size=1 aria-label="Caixa ${box}" ${box === 1 ? 'autocomplete=one-time-code' : ''}>`).join('')}
    <button onclick="o.textContent = [...document.querySelectorAll('input, textarea')].map((field) => field.real ?? field.value).join(''); say(o.textContent)">Ver</button><p id=o>`);
  const typed = Object.keys(fields).map((label, index) => [label, `${index + 1}90817263`.repeat(2).slice(0, 11)]);
  const boxes = [...'qzjxkv'].map((letter, index) => [`Caixa ${index + 1}`, letter]);
  const replies = [];
  for (const [description, text] of [...typed, ...boxes])
    replies.push(await argus.must('type_into', { description, text }));
  replies.push(await argus.must('click_what', { description: 'Ver' }), await argus.must('end_session'));
  await received([...typed, ...boxes].map(([, text]) => text).join(''));
  expect(JSON.stringify(replies.map(({ raw }) => raw)) + storedIn(home)).not.toMatch(/90817263|qzj|xkv/);
});

test('a password stays secret when it is revealed, rendered anew, edited or generated', async () => {
  const { argus, home, type, click, outline, received } = await open(`<div id=f></div><p id=o></p>
    <button onclick="draw('text', p.value)">Mostrar</button><button onclick="p.value = o.textContent = 'Gerada-' + 7 * 1111">Gerar</button>
    <button onclick="o.textContent = p.value; say(p.value)">Eco</button>
    <script>const draw = (type, value) => f.innerHTML = '<label>Nome <input value=Ada></label><label>Nenosiri <input id=p type=' + type + ' value="' + value + '"></label>'; draw('password', '')</script>`);
  await click('Mostrar');
  await type('Nenosiri', 'vj5-wq');
  await argus.must('press_key', { key: 'Backspace', description: 'Nenosiri' });
  const texts = [(await click('Eco')).text, (await click('Gerar')).text, await outline()];
  await received('vj5-w');
  expect(texts[2]).toContain('text field "Nome" = "Ada"');
  expect(texts.join() + storedIn(home)).not.toMatch(/vj5-w|Gerada-7777/);
});

test('what only mentions a secret is shown, and tokens in links and hidden fields are not', async () => {
  const { type, outline, argus } = await open({
    '/': `<label>Token name <input name=token></label><label>PIN code <input autocomplete=postal-code></label><label>API key <input></label>
      <style>li form{display:none} li:hover form{display:flex}</style><ul><li>Nota <form><input type=hidden name=a value=t0p-1><input style="display:none" value=t0p-2><button>Ler</button></form></ul>
      <a id=a>Aqui</a> <a href="/doku.php?do=logout&sectok=t0p-3">Sair</a> <a href="/x?jeton=t0p4c7d659a2f9f86d0">Ir</a>
      <script>a.href = location.origin.replace('//', '//ada:a-rather-long-password-t0p@') + '/aqui'</script>`,
  });
  for (const [label, text] of [
    ['Token name', 'deploy'],
    ['PIN code', '560001'],
    ['API key', 't0p-5'],
  ])
    await type(label, text);
  const seen = await outline();
  expect(seen).toMatch(/"Token name" = "deploy".*"PIN code" = "560001".*password field "API key".*"Ler".*to "\/aqui"/s);
  expect(seen + (await argus.must('check_links')).text.replace(/jeton=\w+/, '')).not.toContain('t0p');
});

test("a prompt's answer is stored if the page shows it, and hidden if it was asked for as a secret", async () => {
  const { argus, home, received } =
    await open(`<p id=o></p><button onclick="o.textContent = prompt('Novo nome?')">Renomear</button>
    <button onclick="o.textContent = prompt('Password?')">Abrir</button><button onclick="say(prompt('Nenosiri?').length)">Entrar</button>`);
  const steps = [
    ['Renomear', 'Lista nova'],
    ['Abrir', 'abracadabra'],
    ['Entrar', 'simsalabim'],
  ].map(([target, prompt_text]) => ({ click: { target, prompt_text } }));
  const { text } = await argus.must('run_steps', { steps, save_as: 'prompts' });
  await received('10');
  const saved = filesUnder(join(home, 'argus-reports')).find((path) => path.endsWith('prompts.test.yaml'));
  expect(readFileSync(saved, 'utf8')).toMatch(/prompt_text: "?Lista nova.*ARGUS_INPUT_1.*ARGUS_INPUT_2/s);
  expect(text + storedIn(home)).not.toMatch(/abracadabra|simsalabim/);
});
