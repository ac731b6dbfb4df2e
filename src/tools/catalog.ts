import { checkTools } from './checks.js';
import { actionTools } from './desktop/actions.js';
import { appTools } from './desktop/apps.js';
import { coordinateTools } from './desktop/coordinates.js';
import { lookingTools } from './desktop/observing.js';
import { screenSessionTools } from './desktop/sessions.js';
import { errorTools } from './errors.js';
import { exportTools } from './export.js';
import { externalTools } from './external.js';
import { findingTools } from './findings.js';
import { observationTools } from './observations.js';
import type { Profile } from './profiles.js';
import { regressionTools } from './regression.js';
import { sabotageTools } from './sabotage.js';
import { sessionTools } from './sessions.js';
import { stepTools } from './steps/run-steps.js';
import type { Tool } from './tool.js';
import { webActionTools } from './web/actions.js';
import { browserTools } from './web/browser.js';
import { capsuleTools } from './web/capsules.js';
import { webCoordinateTools } from './web/coordinates.js';
import { inspectingTools } from './web/inspecting.js';
import { linkTools } from './web/links.js';
import { networkTools } from './web/network.js';
import { screenshotTools } from './web/screenshots.js';
import { webSessionTools } from './web/sessions.js';
import { storageTools } from './web/storage.js';

const TOOLS: Tool[] = [
  [webSessionTools, webActionTools, screenshotTools, inspectingTools, errorTools, browserTools, capsuleTools],
  [webCoordinateTools, networkTools, storageTools, linkTools, sabotageTools],
  [screenSessionTools, appTools, lookingTools, actionTools, coordinateTools],
  [stepTools, checkTools, findingTools, observationTools, regressionTools, exportTools, externalTools, sessionTools],
].flat(2);

const HAS: Record<Profile, (tool: Tool) => boolean> = {
  web: ({ profiles }) => profiles.includes('web'),
  advanced: (tool) => HAS.web(tool) || tool.profiles.includes('advanced'),
  screen: ({ profiles }) => profiles.includes('screen'),
  standard: (tool) => (HAS.web(tool) || HAS.screen(tool)) && !tool.isRarelyNeeded,
  full: () => true,
};

export const toolsOf = (profile: Profile): Tool[] => TOOLS.filter(HAS[profile]);
