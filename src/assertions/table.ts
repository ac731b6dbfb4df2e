// Every assertion, under its name.

export { clipboard } from './clipboard.js';
export { contrast } from './contrast.js';
export { count } from './count.js';
export { counter } from './counter.js';
export { elementAbsent as element_absent } from './element-absent.js';
export { elementExists as element_exists } from './element-exists.js';
export { exitCode as exit_code } from './exit-code.js';
export { file } from './file.js';
export { fullyVisible as fully_visible } from './fully-visible.js';
export { noErrors as no_errors } from './no-errors.js';
export { order } from './order.js';
export { pageStatus as page_status } from './page-status.js';
export { response } from './response.js';
export { screenshot } from './screenshot.js';
export { stillRunning as still_running } from './still-running.js';
export { textAbsent as text_absent } from './text-absent.js';
export { textChange as text_change } from './text-change.js';
export { textVisible as text_visible } from './text-visible.js';
export { toast } from './toast.js';
export { urlChanged as url_changed } from './url-changed.js';
export { value } from './value.js';
