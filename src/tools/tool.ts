import { z } from 'zod';
import type { Drivers } from '../drivers/factory.js';
import type { Step } from '../ledger/records.js';
import type { Session } from '../session/session.js';
import type { Workspace } from '../session/workspace.js';
import type { Deadline } from '../system/deadline.js';
import type { Snapshot } from '../tree/element.js';
import { PROFILES, type Profile } from './profiles.js';

export interface InlineImage {
  data: string;
  mimeType: 'image/png' | 'image/jpeg';
}

/** What a handler returns. `message` and `listing` make the text; `message` and `data` make the envelope. */
export interface Answer {
  message: string;
  /** Lines that `data` must hold as well, as some hosts show only one of the two. */
  listing?: string[];
  /** The snapshot whose elements those lines describe. */
  listed?: Snapshot;
  data: Record<string, unknown>;
  image?: InlineImage;
  /** The whole observation after an action, for the response modes that carry it. */
  observe?: () => unknown;
}

interface Sessions {
  nothing: Session | undefined;
  session: Session;
  screen: Session<Drivers['screen']>;
  web: Session<Drivers['web']>;
}
export type Need = keyof Sessions;

export interface Context<Needs extends Need> {
  workspace: Workspace;
  session: Sessions[Needs];
  deadline: Deadline;
  /** This call's record in the ledger. */
  step: Step;
  /** Reports progress. The names are fixed, and never hold anything from the app. */
  enter(stage: string): void;
  /** Runs another call within this one's turn, with its own guards and its own record. */
  callInside(tool: Tool, deadline: Deadline): Promise<Answer>;
  /** The smallest profile that has a tool, if the server's own does not. */
  missingProfileFor(tool: string): Profile | undefined;
}

export interface Tool<Input extends z.ZodObject = z.ZodObject, Needs extends Need = Need> {
  name: string;
  title: string;
  description: string;
  /** The smallest profiles that have it. `full` has every tool. */
  profiles: readonly Profile[];
  /** It is left out of `standard`, which has the other tools of `web` and `screen` and must stay small. */
  isRarelyNeeded?: boolean;
  /** What MCP's hints are derived from. Storing evidence in the output folder is no effect. */
  effect: 'read' | 'additive' | 'destructive';
  world: 'open' | 'closed';
  /** No session, any session, or one of a kind. */
  needs: Needs;
  /**
   * What it does to the app, which decides its guards.
   * - `status`: always answers, even during another call.
   * - `record`: waits its turn, and works after a panic stop or the session's limit.
   * - `start`: refused by the panic stop.
   * - `look`: refused by both.
   * - `lifecycle`: also leaves screenshots in the trail.
   * - `input`: also has the app brought to the front.
   */
  reach: 'status' | 'record' | 'start' | 'look' | 'lifecycle' | 'input';
  /** It restarts the app, which takes longer than a call otherwise may. */
  restarts?: boolean;
  /** A limit of its own, for callers that are no MCP client and can wait. */
  timeoutS?: number;
  /** It changes the app's state in a way that no replay can repeat, so replays begin after it. */
  isSetup?: boolean;
  input: Input;
  /** Defaults for required arguments that other arguments make unnecessary. */
  implied?(given: Record<string, unknown>): object | undefined;
  /** Arguments that may be passwords. They are never stored as given. */
  secrets?: readonly (keyof Input['shape'] & string)[];
  /** Arguments that hold written steps, as a list or in a clause. What those type is never stored as given. */
  withSteps?: readonly (keyof Input['shape'] & string)[];
  handler(args: z.output<Input>, context: Context<Needs>): Promise<Answer>;
}

// What several declarations have in common.
export const sessionTool = { profiles: PROFILES, effect: 'destructive', world: 'open', needs: 'session' } as const;
export const startTool = { effect: 'destructive', world: 'open', needs: 'nothing', reach: 'start' } as const;
export const recordTool = { ...sessionTool, effect: 'additive', world: 'closed', reach: 'record' } as const;

export function defineTool<Input extends z.ZodObject, Needs extends Need>(tool: Tool<Input, Needs>): Tool {
  return tool as unknown as Tool;
}

export type InternalOptions = Pick<Tool, 'reach' | 'timeoutS' | 'isSetup'>;

/** Work that no client can call, under the same guards and in the same ledger. */
export function internalTool(
  name: string,
  options: InternalOptions,
  handler: (context: Context<'session'>) => Promise<Answer>,
): Tool {
  const about = { name, title: name, description: name, profiles: [], effect: 'destructive', world: 'open' } as const;
  const needs = (options.reach === 'start' ? 'nothing' : 'session') as 'session';
  return defineTool({ ...about, ...options, needs, input: z.object({}), handler: (_, context) => handler(context) });
}
