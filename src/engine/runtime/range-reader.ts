// What a reading thread runs, behind comlink.
import { transfer } from 'comlink';
import { RangeReader } from '../../import/threads/range-reader';
import type { RangeReaderApi } from './reading-threads';

const reader = new RangeReader();

export const rangeReader: RangeReaderApi = {
  open: (blob, options) => reader.open(blob, options),
  async read(range) {
    const result = await reader.read(range);
    const columns = Object.values<ArrayBufferView>({ ...result?.alerts.columns });
    return (
      result &&
      transfer(
        result,
        columns.map(({ buffer }) => buffer),
      )
    );
  },
};
