import { InputError } from '../../model/errors';
import type { IndicatorList } from '../../model/indicators';
import type { SourcePreview, SourceOptions, SourceSummary } from '../../model/source';
import type { Checkpoint } from '../../model/task';
import { truncate, formatCount } from '../../model/format';
import { AmbiguousInputError } from '../ambiguous-input-error';
import { readFileHead, detectLayout } from '../layouts';
import type { FileLayout } from '../layouts/layout';
import type { InputFile } from '../unpack/input-file';
import { IndicatorListBuilder } from './builder';
import { detectDshieldList } from './dshield';
import type { IndicatorListFormat, IndicatorListReader } from './format';
import { detectMispList } from './misp';
import { detectOtxList } from './otx';
import { detectStixList } from './stix';
import { detectTableList } from './table';
import { detectTextList } from './text';

/** The first that fits a file reads it. Any text fits the last. */
const LIST_FORMATS: IndicatorListFormat[] = [
  detectStixList,
  detectMispList,
  detectOtxList,
  detectDshieldList,
  detectTableList,
  detectTextList,
];

export interface ImportedIndicatorList {
  indicators: IndicatorList;
  summary: SourceSummary;
  preview: SourcePreview;
  options: SourceOptions;
}

async function chooseReader(blob: Blob): Promise<{ reader: IndicatorListReader; preview: SourcePreview }> {
  const head = await readFileHead(blob);
  const layout = await detectLayout(blob, head);
  for (const format of LIST_FORMATS) {
    const reader = format(head, layout);
    if (reader) return { reader, preview: createPreview(layout) };
  }
  throw new InputError('it is not a list of indicators');
}

/** Enough for the analyst to have it read as something else. */
function createPreview({ fields, sample }: FileLayout): SourcePreview {
  const rows = sample.slice(0, 6).map((record) => fields.map((field) => truncate(record.get(field) ?? '', 200)));
  return { header: '', fields, rows, columns: {} };
}

/** Asks, by throwing `AmbiguousInputError`, where a list could as well be something else. */
export async function isIndicatorList(blob: Blob): Promise<boolean> {
  const { reader, preview } = await chooseReader(blob);
  if (reader.isList !== 'maybe') return reader.isList === 'yes';
  const doubt = new AmbiguousInputError(
    'content',
    'it may list indicators of an attack, or else the site’s own devices or alerts',
  );
  throw Object.assign(doubt, { holds: 'indicators', preview });
}

export async function readIndicators(file: InputFile, checkpoint: Checkpoint): Promise<ImportedIndicatorList> {
  const { reader, preview } = await chooseReader(file.blob);
  if (reader.objection) throw new InputError(reader.objection);
  const builder = new IndicatorListBuilder();
  await reader.read(builder, (bytes) => checkpoint({ doing: `Reading ${file.name}`, done: bytes / file.blob.size }));

  const { imported, skipped, rejectedCount, rejected } = builder.tally;
  if (!builder.size && rejectedCount + skipped) {
    const cause = rejectedCount
      ? `on line ${rejected[0].line}, ${rejected[0].reason}`
      : `it has ${builder.describeSkips()}`;
    throw new InputError(
      `none of its ${formatCount(rejectedCount + skipped, 'record')} is an indicator to match; ${cause}`,
    );
  }
  const { indicators, assumed } = builder.finish();
  const counts = { imported, skipped, rejectedCount, rejected };
  return {
    indicators,
    summary: { name: file.name, holds: 'indicators', format: reader.format, ...counts, assumed },
    preview,
    // Stated, since a file that is opened with its case is not recognised anew.
    options: { holds: 'indicators' },
  };
}
