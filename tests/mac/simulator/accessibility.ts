// The Accessibility API. Each call here is one round trip to an app.
import { setTimeout as sleep } from 'node:timers/promises';
import type { App } from './app.js';
import { Field, ScrollArea, Table } from './controls.js';
import type { Mac } from './mac.js';
import type { Caller } from './socket.js';
import { View } from './view.js';
import { Window } from './window.js';

const FAILURE = { error: -25200 };
const INVALID_ELEMENT = { error: -25202 };
const CANNOT_COMPLETE = { error: -25204 };
const UNSUPPORTED = { error: -25205 };
const API_DISABLED = { error: -25211 };
const NO_VALUE = { error: -25212 };
const SYSTEM_WIDE = '0:0';
const DEFAULT_TIMEOUT_S = 6;

export class Accessibility {
  /** The elements that have been handed out, by identity. */
  private readonly known = new Map<string, View>();

  constructor(private readonly mac: Mac) {}

  async answer(caller: Caller, operation: string, identity: string, argument) {
    const { mac } = this;
    if (operation === 'setTimeout') {
      // On any other element, it would hold for that one object only.
      if (identity === SYSTEM_WIDE) caller.timeoutS = argument;
      return {};
    }
    const [pid, number] = identity.split(':').map(Number);
    const view = number === 0 ? mac.apps.find((app) => app.pid === pid)?.root : this.known.get(identity);
    mac.accessibilityCalls.push({ operation, role: view?.role, argument });
    if (!mac.grants.accessibility) return API_DISABLED;
    if (mac.isAccessibilityStuck) return new Promise(() => {});
    if (mac.accessibilityDelayMs > 0) await sleep(mac.accessibilityDelayMs);

    const hit = operation === 'hitTest' ? mac.viewAt(argument) : undefined;
    const asked = identity === SYSTEM_WIDE ? (hit ?? mac.front?.root) : view;
    const app = asked?.app;
    if (!app || app.state === 'exited') return number === 0 ? CANNOT_COMPLETE : INVALID_ELEMENT;
    if (app.state === 'starting') return CANNOT_COMPLETE;
    if (app.state !== 'running' || asked.lineage.some(({ traits }) => traits.isSilent)) {
      await sleep(1000 * (caller.timeoutS ?? DEFAULT_TIMEOUT_S));
      return CANNOT_COMPLETE;
    }
    if (operation === 'hitTest') {
      const hidden = hit?.lineage.findLast(({ traits }) => traits.isUnlisted);
      return hit ? { value: this.encode(hidden?.parent ?? hit.traits.hitAs ?? hit) } : NO_VALUE;
    }
    if (identity !== SYSTEM_WIDE) return this.ask(app, view, operation, argument);
    if (argument !== 'AXFocusedApplication') return UNSUPPORTED;
    // It is known to fail for an app without a window.
    if (!mac.answersFocusQuery || !app.keyWindow) return CANNOT_COMPLETE;
    return app.reportsFocus
      ? { value: this.encode(((app.keyWindow.sheet ?? app.responder)?.process ?? app).root) }
      : NO_VALUE;
  }

  private ask(app: App, view: View, operation: string, argument) {
    switch (operation) {
      case 'read': {
        const value = view.attribute(argument);
        return value === undefined ? UNSUPPORTED : { value: this.encode(value) };
      }
      case 'readMany':
        return { value: argument.map((name) => this.encode(view.attribute(name)) ?? UNSUPPORTED) };
      case 'count': {
        const count = view instanceof Table ? view.count(argument) : (view.attribute(argument) as View[])?.length;
        return count === undefined ? UNSUPPORTED : { value: count };
      }
      case 'isSettable':
        return { value: argument === 'AXValue' && view instanceof Field && !view.behaviour.isReadOnly };
      case 'actions':
        return { value: view.actions };
      case 'write':
        return this.write(app, view, argument[0], argument[1]);
      case 'perform':
        return this.perform(app, view, argument);
      default:
        throw new Error(`Accessibility has no operation "${operation}".`);
    }
  }

  private write(app: App, view: View, attribute: string, value) {
    if (view instanceof Field && attribute === 'AXValue') view.echo = value;
    else if (view instanceof Window && attribute === 'AXMinimized') view.isMinimized = Boolean(value);
    else if (view instanceof Window && attribute === 'AXMain') this.mac.raise(view);
    else if (view instanceof Window && attribute === 'AXPosition') view.box.splice(0, 2, ...value);
    else if (view instanceof Window && attribute === 'AXSize') view.box.splice(2, 2, ...value);
    else if (view !== app.root) return UNSUPPORTED;
    else if (attribute !== 'AXFrontmost') return { error: app.onWrite(attribute, Boolean(value)) || undefined };
    else if (!this.mac.ignoredActivations.includes('AXFrontmost')) this.mac.activate(app);
    return {};
  }

  private perform(app: App, view: View, action: string) {
    // The recordings show the general error here, not "action unsupported".
    if (!view.actions.includes(action)) return FAILURE;
    if (action === 'AXRaise') this.mac.raise(view as Window);
    if (action === 'AXScrollToVisible') view.lineage.find((other) => other instanceof ScrollArea)?.reveal(view);
    if (action === 'AXCancel') this.mac.closeMenus();
    if (action === 'AXIncrement' || action === 'AXDecrement') view.traits.step?.(action === 'AXIncrement' ? 1 : -1);
    if (action !== 'AXPress') return {};
    this.mac.trigger(view, 'AXPress');
    return app.state === 'running' ? { error: view.traits.pressError } : CANNOT_COMPLETE;
  }

  private encode(value: unknown): unknown {
    if (Array.isArray(value)) return value.map((item) => this.encode(item));
    if (!(value instanceof View)) return value;
    const identity = `${value.process?.pid}:${value.owner ? 0 : value.number}`;
    this.known.set(identity, value);
    return { element: identity };
  }
}
