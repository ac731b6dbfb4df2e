import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';
import { clip } from '../../../tree/text.js';
import type { Result } from '../protocol/methods.js';

const MAX_LINE_LENGTH = 2000;

/** Turns the pieces of an app's stdout or stderr into lines. */
export class OutputStream {
  /** How many bytes the app had written at the last read. */
  offset = 0;
  hasSkipped = false;
  private readonly decoder = new StringDecoder();
  private partial = '';
  /** The start of the line under way was lost. The rest could be the end of a secret. */
  private isMidLine = false;

  /** With `flushes`, a line that has no line break yet counts once it has stopped growing. */
  constructor(private readonly flushes: boolean) {}

  add({ data, end }: Result<'output'>['stdout']): string[] {
    const bytes = Buffer.from(data, 'base64');
    if (end - bytes.length > this.offset) [this.hasSkipped, this.isMidLine, this.partial] = [true, true, ''];
    this.offset = end;
    const lines = (this.partial + this.decoder.write(bytes)).split(/\r\n?|\n/);
    this.partial = bytes.length === 0 && this.flushes ? '' : clip(lines.pop() ?? '', MAX_LINE_LENGTH * 2);
    if (this.isMidLine && lines.shift() !== undefined) this.isMidLine = false;
    return lines.map((line) => stripVTControlCharacters(clip(line, MAX_LINE_LENGTH)).trimEnd()).filter(Boolean);
  }
}
