import type { z } from 'zod';
import type { Capabilities } from '../../drivers/capabilities.js';
import type { Fields, StepSyntax } from '../../steps/syntax.js';
import type { Point } from '../../tree/geometry.js';
import type { Role } from '../../tree/roles.js';

/** What an action's Playwright form is written with. */
export interface PlaywrightWriter {
  /** A string expression, which reads any secret in the text from the environment. */
  text(value: string): string;
  /** Loads an address, or without one the present page again. */
  goto(url?: string): string[];
  /** Gives the page time for a delayed save. */
  beforeLeaving(): string[];
  /** The inputs that the driver recorded for this action, each on its locator. Undefined if there are none. */
  recorded(): string[] | undefined;
  /** The locator of the action's nth element: as recorded, or else compiled from its description. */
  locator(description: string, options?: { nth?: number; roles?: readonly Role[] }): string;
  /** Where the pointer went, from the centre of the action's nth element. */
  offset(nth: number): Point | undefined;
  /** Adds the source of a function to the file. */
  use(helper: string): void;
  /** The lines that set a new browser context up as the first was. */
  watchContext(): string[];
}

export interface ActionDefinition<Shape extends z.ZodRawShape = z.ZodRawShape, Data = object>
  extends StepSyntax<Shape, Data> {
  /** It may open a page's confirm or prompt, so it also takes `accept_dialog` and `prompt_text`. */
  opensDialogs?: boolean;
  /** It loads the view anew, so nothing that was typed before is still unsent. */
  loads?: boolean;
  /** What it does to an app's data, where that does not depend on its target. */
  effect?: 'view' | 'edit';
  /** It changes the browser or the window that later steps are for, so a route repeats the latest one before each. */
  isSetting?: boolean;
  /** As in `type "Ada" into "Name"`. By default its name. */
  words?(action: NoInfer<Data>, supports: Capabilities): string;
  /** The fields that may hold a secret, each passed through `change`. */
  secrets?(action: NoInfer<Data>, change: (text: string) => string): Partial<NoInfer<Data>>;
  /** The fields that hold descriptions, each passed through `change`. By default, `target`. */
  descriptions?(action: NoInfer<Data>, change: (description: string) => string): Partial<NoInfer<Data>>;
  /** The texts that it enters, each after the description of its field. */
  entered?(action: NoInfer<Data>): [target: string, text: string][];
  /** The fields that name files, resolved from the working folder. Only scenario files may give relative paths. */
  withAbsolutePaths?(action: NoInfer<Data>): Partial<NoInfer<Data>>;
  /** Lines of a Playwright test, in which `page` is the present tab. Without them, the export is refused. */
  playwright?(action: NoInfer<Data>, writer: PlaywrightWriter): string[] | undefined;
}

export const defineAction = <Shape extends z.ZodRawShape, Data = Fields<Shape>>(
  definition: ActionDefinition<Shape, Data>,
): ActionDefinition<Shape, Data> => definition;
