import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { formatCount, quoteText } from '../../model/format';
import { SegmentedControl } from '../components/controls';
import { closeDialog, Dialog } from '../components/Dialog';
import { downloadBlob, getCaseFileStem, notifyError } from '../state/actions';
import { engine } from '../state/engine';
import { notify } from '../state/notices';
import { usePreferences } from '../state/preferences';
import { useSelectedItem } from '../state/selection-queries';
import { useSelection } from '../state/selection';
import { RedactionChoice, useRedaction, type Redaction } from './RedactionChoice';

const PNG_SCALE = 2;

async function convertToPng(svg: Blob): Promise<Blob> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = new OffscreenCanvas(PNG_SCALE * image.width, PNG_SCALE * image.height);
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

type ExportFormat = Awaited<ReturnType<typeof engine.listExportFormats>>[number];

interface ExportScope {
  items: string[];
  label: string;
  /** Says which chains they are. */
  title: string;
}

/** The likeliest first. A verdict moves on to the next chain, but what is exported then is mostly the one just judged. */
function useExportScopes(): Partial<Record<'judged' | 'chosen', ExportScope>> {
  const item = useSelectedItem();
  const marked = useSelection((selection) => selection.marked.items);
  const judged = useSelection(({ justJudged }) => justJudged);
  if (marked.length)
    return { chosen: { items: marked, label: 'What is marked', title: formatCount(marked.length, 'marked item') } };
  return {
    ...(judged && { judged: { ...judged, label: 'What was just judged' } }),
    ...(item && { chosen: { items: [item.id], label: 'The selected chain', title: quoteText(item.title) } }),
  };
}

/** A button of the dialog. A PNG is an SVG export that the page converts. */
interface ExportTarget extends ExportFormat {
  convert?: (blob: Blob) => Promise<Blob>;
}

function useExportTargets(): ExportTarget[] {
  const { data: formats = [] } = useQuery({ queryKey: ['formats'], queryFn: () => engine.listExportFormats() });
  return formats.flatMap((format) =>
    format.id === 'svg'
      ? [format, { ...format, label: 'PNG diagram', extension: 'png', convert: convertToPng }]
      : format,
  );
}

interface ExportRowProps {
  target: ExportTarget;
  isWholeCase: boolean;
  /** A format that holds one chain takes this one, even from the whole case. */
  choice?: ExportScope;
  redaction: Redaction;
}

function ExportRow({ target, isWholeCase, choice, redaction: { redact, disclose } }: ExportRowProps) {
  const zone = usePreferences((preferences) => preferences.zone);
  const chosen = choice?.items ?? [];
  const takesChoice = !isWholeCase || target.takes === 'top';
  const hasTooMany = target.single === true && chosen.length > 1;

  function runExport(): Promise<Blob> {
    closeDialog();
    // UTC is what the page shows until a zone is chosen, so then the files' own zone is the better site time.
    return engine.export(target.id, {
      items: takesChoice ? chosen : [],
      redact,
      disclose,
      zone: zone === 'UTC' ? undefined : zone,
    });
  }
  async function save(): Promise<void> {
    const blob = await runExport();
    // The case's name may be a host's.
    const stem = redact ? 'redacted' : await getCaseFileStem();
    downloadBlob(`${stem}.${target.extension}`, (await target.convert?.(blob)) ?? blob);
  }
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(await (await runExport()).text());
    notify({ text: `Copied${redact ? ', redacted' : ''}: ${target.label}.` });
  }
  function describeContents(): string {
    if (hasTooMany) return 'holds only one chain';
    if (takesChoice) return choice?.label.toLowerCase() ?? 'needs a chain';
    return target.takes === 'raised' ? 'raised and confirmed chains' : 'every node and chain';
  }

  return (
    <li>
      <button
        disabled={hasTooMany || (target.takes === 'top' && !chosen.length)}
        onClick={() => void save().catch(notifyError)}
      >
        {target.label}
      </button>
      <span className="muted">{describeContents()}</span>{' '}
      {target.type === 'text/plain' && chosen.length === 1 && (
        <button className="link" aria-label={`Copy ${target.id}`} onClick={() => void copy().catch(notifyError)}>
          Copy
        </button>
      )}
    </li>
  );
}

export function ExportDialog() {
  const targets = useExportTargets();
  const choices = useExportScopes();
  const isMarked = useSelection(({ marked }) => marked.items.length > 0);
  const [scope, setScope] = useState<'case' | keyof typeof choices>(isMarked ? 'chosen' : 'case');
  const choice = scope === 'case' ? (choices.judged ?? choices.chosen) : choices[scope];
  const redaction = useRedaction(choice?.items ?? [], scope === 'case');
  const labels = Object.fromEntries(Object.entries(choices).map(([key, { label }]) => [key, label]));
  return (
    <Dialog title="Export" size="wide">
      <div className="form">
        <SegmentedControl
          label="What to export"
          value={scope}
          options={{ case: 'The whole case', ...labels } as Record<typeof scope, string>}
          onChange={setScope}
        />
        {choice && (
          <p role="status">
            {choice.label}: <b>{choice.title}</b>
          </p>
        )}
        <RedactionChoice {...redaction} />
        <ul className="formats">
          {targets.map((target) => (
            <ExportRow
              key={target.label}
              target={target}
              isWholeCase={scope === 'case'}
              choice={choice}
              redaction={redaction}
            />
          ))}
        </ul>
      </div>
    </Dialog>
  );
}
