/** Replaces control characters, so that text from a file or an app cannot move the cursor. */
export const print = (text: string): void => console.log(text.replace(/[^\P{Cc}\n]/gu, '\ufffd'));
