// sharp would add 35 MB to the helper for this one job.
import { crc32, deflateSync } from 'node:zlib';

const SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');
const EIGHT_BIT_RGB = [8, 2, 0, 0, 0];

/** Each row of `scanlines` is a zero byte, which means "unfiltered", and then its RGB. */
export function encodePng(scanlines: Buffer, width: number, height: number): Buffer {
  const header = Buffer.concat([uint32(width), uint32(height), Buffer.from(EIGHT_BIT_RGB)]);
  const data = deflateSync(scanlines, { level: 2 });
  return Buffer.concat([SIGNATURE, ...chunk('IHDR', header), ...chunk('IDAT', data), ...chunk('IEND')]);
}

function chunk(type: string, data: Buffer = Buffer.alloc(0)): Buffer[] {
  const name = Buffer.from(type);
  return [uint32(data.length), name, data, uint32(crc32(Buffer.concat([name, data])))];
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
