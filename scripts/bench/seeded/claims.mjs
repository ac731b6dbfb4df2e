// Short forms of steps and clauses.
export const click = (target) => ({ click: target });
export const type = (into, text, mode) => ({ type: { into, text, mode } });
export const shows = (text, fields, more) => ({ should: [{ text_visible: { text, ...fields } }], ...more });
export const lacks = (text, fields, more) => ({ should: [{ text_absent: { text, ...fields } }], ...more });
