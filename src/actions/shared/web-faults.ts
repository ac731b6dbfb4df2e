// The faults of a page, as source that both the web driver and an exported test run, so that they cannot differ.

const SLOW_RESPONSE_S = 8;

export const INJECT_FAULT = `/** \`request\` is a method and a path, in which * stands for one segment. Only the first that matches fails. */
async function injectFault(page /*: Page */, { name = '', request = '', containing = '' }) {
  const [context, marker] = [page.context(), 'argus: the fault took effect'];
  const [method, path] = request.split(' ');
  const paths = new RegExp(\`^\${(path ?? '').replace(/[^\\w*]/g, (mark) => \`[\\\\\${mark}]\`).replace(/\\*/g, '[^/]+')}$\`);
  const isSave = (own /*: string */, url /*: string */, body /*: string | null */) =>
    (request ? own === method && paths.test(new URL(url).pathname) : !['GET', 'HEAD', 'OPTIONS'].includes(own)) &&
    (body ?? containing).includes(containing);
  const fault = { hasTakenEffect: false, dialogs: Array.from('', String), held: Promise.resolve(), end: async () => {} };
  context.on('console', (message) => void (fault.hasTakenEffect ||= message.text() === marker));
  context.on('dialog', (dialog) => {
    fault.dialogs.push(dialog.message());
    // Whoever accepts it has done so by then.
    setTimeout(() => (dialog.type() === 'beforeunload' ? dialog.accept() : dialog.dismiss()).catch(() => {}), 100);
  });

  if (name === 'offline') {
    context.on('requestfailed', (sent) => {
      // An app that sends its writes in order may not get as far as the one that saves.
      fault.hasTakenEffect ||= sent.method() !== 'GET' && /DISCONNECTED/.test(sent.failure()?.errorText ?? '');
    });
    await context.setOffline(true);
    fault.end = () => context.setOffline(false);
  } else if (name === 'storage_full') {
    await page.evaluate((marker) => {
      // An assignment calls no method that could be replaced, so localStorage is really filled.
      for (let size = 1 << 22, filler = ''; size >= 1; ) {
        try {
          localStorage.setItem('argus-filler', filler + ' '.repeat(size));
          filler += ' '.repeat(size);
        } catch {
          size >>= 1;
        }
      }
      const { setItem } = Storage.prototype;
      Storage.prototype.setItem = function (key, value) {
        try {
          setItem.call(this, key, value);
        } catch (error) {
          console.debug(marker);
          throw error;
        }
      };
      addEventListener('error', ({ error }) => error?.name === 'QuotaExceededError' && console.debug(marker));
      for (const verb of ['put', 'add']) {
        const original = Reflect.get(IDBObjectStore.prototype, verb);
        Reflect.set(IDBObjectStore.prototype, verb, function (/*this: IDBObjectStore, */...args /*: unknown[] */) {
          const [sent, { transaction }] = [original.apply(this, args), this];
          // As in a browser, the request succeeds and its transaction does not.
          sent.addEventListener('success', () => {
            console.debug(marker);
            Object.defineProperty(transaction, 'error', { value: new DOMException('', 'QuotaExceededError'), configurable: true });
            transaction.abort();
          });
          return sent;
        });
      }
    }, marker);
    fault.end = () => page.evaluate(() => localStorage.removeItem('argus-filler'));
  } else if (name === 'slow_response' || name === 'pressed_twice') {
    // The server gets the request, and only its answer is late. Without that, a second press would come too late.
    const session = await context.newCDPSession(page);
    let isFirst = true;
    session.on('Fetch.requestPaused', ({ requestId, request: sent }) => {
      const pass = async () => void (await session.send('Fetch.continueRequest', { requestId }).catch(() => {}));
      if (!isFirst || !isSave(sent.method, sent.url, sent.postData ?? null)) return void pass();
      isFirst = false;
      fault.hasTakenEffect ||= name === 'slow_response';
      fault.held = new Promise((done) => setTimeout(done, name === 'slow_response' ? ${SLOW_RESPONSE_S * 1000} : 1000)).then(pass);
    });
    const types = ['XHR', 'Fetch', 'Document'];
    await session.send('Fetch.enable', { patterns: types.map((type) => JSON.parse(\`{"resourceType":"\${type}","requestStage":"Response"}\`)) });
    fault.end = () => session.detach().catch(() => {});
    if (name === 'pressed_twice')
      await page.evaluate((marker) => addEventListener('click', (event) => {
        const button = event.composedPath().find((node) => node instanceof Element && node.matches('button, a, [role=button], [type=submit], [type=button]'));
        if (!event.isTrusted || !(button instanceof HTMLElement)) return;
        // The second press goes to this button or nowhere, and only if a pointer could still reach it.
        setTimeout(() => {
          console.debug(marker);
          const [{ x, y, width, height }, root] = [button.getBoundingClientRect(), button.getRootNode()];
          const under = root instanceof ShadowRoot || root instanceof Document ? root.elementFromPoint(x + width / 2, y + height / 2) : null;
          if (button.contains(under)) button.click();
        }, 120);
      }, true), marker);
  } else {
    await context.route('**', (route) => {
      const sent = route.request();
      if (fault.hasTakenEffect || !isSave(sent.method(), sent.url(), sent.postData())) return route.fallback();
      fault.hasTakenEffect = true;
      if (name === 'dropped_connection') return route.abort('connectionreset');
      const [status, error] = name === 'http_401' ? [401, 'Unauthorized'] : [500, 'Internal Server Error'];
      return route.fulfill({ status: Number(status), ...(sent.isNavigationRequest() ? { body: \`Error: \${error}\`, contentType: 'text/html' } : { json: { error } }) });
    });
  }
  return fault;
}
`;
