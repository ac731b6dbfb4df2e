// The page for both the monitor and the dashboard. Preact renders strings as text, so recorded data cannot inject markup.

import { render } from 'preact';
import { DashboardPage } from './dashboard.js';
import { MonitorPage } from './monitor.js';
import { takeToken } from './requests.js';

const isMonitor = document.body.dataset.page === 'monitor';
await takeToken();
render(isMonitor ? <MonitorPage /> : <DashboardPage />, document.body);
