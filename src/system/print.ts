/** Text from a file or an app must not move the cursor. */
export const print = (text: string): void => console.log(text.replace(/[^\P{Cc}\n]/gu, '\ufffd'));
