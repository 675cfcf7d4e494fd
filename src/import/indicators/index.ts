import { InputError } from '../../model/errors';
import type { IndicatorList } from '../../model/indicators';
import type { Preview, SourceOptions, SourceSummary } from '../../model/source';
import type { Checkpoint } from '../../model/task';
import { clipped, counted } from '../../model/words';
import { InDoubt } from '../doubt';
import { headOf, layoutOf } from '../layouts';
import type { Layout } from '../layouts/layout';
import type { InputFile } from '../unpack/unpack';
import { ListBuilder } from './builder';
import type { ListFormat, ListReading } from './format';
import { mispList } from './misp';
import { stixList } from './stix';
import { tableList } from './table';
import { textList } from './text';

/** The first that fits a file reads it. Any text fits the last. */
const LIST_FORMATS: ListFormat[] = [stixList, mispList, tableList, textList];

export interface ImportedList {
  indicators: IndicatorList;
  summary: SourceSummary;
  preview: Preview;
  options: SourceOptions;
}

async function chooseReading(blob: Blob): Promise<{ reading: ListReading; preview: Preview }> {
  const head = await headOf(blob);
  const layout = await layoutOf(blob);
  for (const format of LIST_FORMATS) {
    const reading = format(head, layout);
    if (reading) return { reading, preview: createPreview(layout) };
  }
  throw new InputError('it is not a list of indicators');
}

/** Enough for the analyst to have it read as something else. */
function createPreview({ fields, sample }: Layout): Preview {
  const rows = sample.slice(0, 6).map((record) => fields.map((field) => clipped(record.get(field) ?? '', 200)));
  return { header: '', fields, rows, columns: {} };
}

/** Asks, by throwing `InDoubt`, where a list could as well be something else. */
export async function isIndicatorList(blob: Blob): Promise<boolean> {
  const { reading, preview } = await chooseReading(blob);
  if (reading.isList !== 'maybe') return reading.isList === 'yes';
  const doubt = new InDoubt('content', 'it may list indicators of an attack, or else the site’s own devices or alerts');
  throw Object.assign(doubt, { holds: 'indicators', preview });
}

export async function readIndicators(file: InputFile, checkpoint: Checkpoint): Promise<ImportedList> {
  const { reading, preview } = await chooseReading(file.blob);
  if (reading.objection) throw new InputError(reading.objection);
  const builder = new ListBuilder();
  await reading.read(builder, (bytes) => checkpoint({ doing: `Reading ${file.name}`, done: bytes / file.blob.size }));

  const { imported, skipped, rejectedCount, rejected } = builder.tally;
  if (!builder.size && rejectedCount + skipped) {
    const cause = rejectedCount
      ? `on line ${rejected[0].line}, ${rejected[0].reason}`
      : `it has ${builder.describeSkips()}`;
    throw new InputError(
      `none of its ${counted(rejectedCount + skipped, 'record')} is an indicator to match; ${cause}`,
    );
  }
  const { indicators, assumed } = builder.finish();
  const counts = { imported, skipped, rejectedCount, rejected };
  return {
    indicators,
    summary: { name: file.name, holds: 'indicators', format: reading.format, ...counts, assumed },
    preview,
    // Stated, since a file that is opened with its case is not recognised anew.
    options: { holds: 'indicators' },
  };
}
