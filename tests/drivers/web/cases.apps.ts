import { chromium } from 'playwright-core';
import { findBrowser } from '../../../src/drivers/web/browser/executable.js';
import { testCases } from './cases.js';

// In a whole browser, as on most people's machines. Other tests take the headless shell, where there is one.
testCases(['--browser-path', findBrowser(undefined, chromium.executablePath(), false)]);
