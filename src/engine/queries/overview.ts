import { isGreyed } from '../../analysis/grey';
import type { Analysis } from '../../analysis/analyse';
import type { Preview, SourceOptions, SourceSummary } from '../../model/source';
import { counted } from '../../model/words';
import { oncePer } from '../../table/groups';
import type { Picture } from '../picture';

const LISTED_ON_SCREEN = 200;

export interface SourceView extends SourceSummary {
  options: SourceOptions;
  preview: Preview;
}

/** What became of each file. Alerts that an earlier file already holds count as skipped. */
export function summariesOf({ sources, folded }: Picture): SourceSummary[] {
  return sources.map(({ summary }) => {
    const repeats = folded.files.find(({ name }) => name === summary.name)?.repeats ?? 0;
    const note = repeats
      ? [`An earlier file holds ${counted(repeats, 'of its alerts', 'of its alerts')} too, so here they are skipped.`]
      : [];
    return {
      ...summary,
      imported: summary.imported - repeats,
      skipped: summary.skipped + repeats,
      assumed: [...summary.assumed, ...note],
    };
  });
}

const greyedCount = oncePer(({ standings }: Analysis) => {
  let count = 0;
  for (let burst = 0; burst < standings.length; burst++) if (isGreyed(standings[burst])) count++;
  return count;
});

export function overview(picture: Picture) {
  const { analysis, document, sources } = picture;
  const summaries = summariesOf(picture);
  return {
    id: document.id,
    name: document.name,
    settings: document.settings,
    filed: document.filed,
    changed: document.changed,
    sources: summaries.map((summary, i): SourceView => ({
      ...summary,
      rejected: summary.rejected.slice(0, LISTED_ON_SCREEN),
      options: sources[i].options,
      preview: sources[i].preview,
    })),
    alerts: summaries.reduce((sum, { holds, imported }) => sum + (holds === 'alerts' ? imported : 0), 0),
    bursts: analysis.bursts.count,
    greyed: greyedCount(analysis),
    period: analysis.bursts.period,
    columns: analysis.matrix.columns.length,
    backend: analysis.matrix.backend,
  };
}

export const rejections = ({ sources }: Picture, name: string) =>
  sources.find(({ file }) => file.name === name)?.summary.rejected ?? [];
