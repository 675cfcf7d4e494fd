import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { create } from 'zustand';
import { formatCount, quoteText } from '../../model/format';
import { SegmentedControl } from '../components/controls';
import { closeDialog, Dialog } from '../components/Dialog';
import { downloadBlob, getCaseFileStem, notifyError } from '../state/actions';
import { engine } from '../state/engine';
import { notify } from '../state/notices';
import { usePreferences } from '../state/preferences';
import { useSelectedItem } from '../state/selection-queries';
import { useSelection } from '../state/selection';

const PNG_SCALE = 2;

/** Outlasts the dialog, so that the second file for the same recipient does not go out in the clear. */
const useRedaction = create(() => ({ redact: false }));

async function convertToPng(svg: Blob): Promise<Blob> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = new OffscreenCanvas(PNG_SCALE * image.width, PNG_SCALE * image.height);
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

type Format = Awaited<ReturnType<typeof engine.listExportFormats>>[number];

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

function RedactionChoice() {
  const { redact } = useRedaction();
  const saveKey = async (): Promise<void> =>
    downloadBlob(`${await getCaseFileStem()}.redaction-key.csv`, await engine.exportRedactionKey());
  return (
    <>
      <label className="check">
        <input
          type="checkbox"
          checked={redact}
          onChange={({ target }) => useRedaction.setState({ redact: target.checked })}
        />
        Redact, for sharing outside the site
      </label>
      {redact && (
        <p className="muted">
          The site’s names, addresses and accounts become pseudonyms. Notes and the alerts’ own words are left out.
          Times, hashes, outside addresses and the domains on your indicator lists stay.{' '}
          <button className="link" onClick={() => void saveKey().catch(notifyError)}>
            Save the key to the pseudonyms
          </button>
          , and do not send it along.
        </p>
      )}
    </>
  );
}

export function ExportDialog() {
  const { redact } = useRedaction();
  const zone = usePreferences((preferences) => preferences.zone);
  const { data: formats = [] } = useQuery({ queryKey: ['formats'], queryFn: () => engine.listExportFormats() });
  const choices = useExportScopes();
  const isMarked = useSelection(({ marked }) => marked.items.length > 0);
  const [scope, setScope] = useState<'case' | keyof typeof choices>(isMarked ? 'chosen' : 'case');
  const choice = scope === 'case' ? (choices.judged ?? choices.chosen) : choices[scope];
  const chosen = choice?.items ?? [];
  const scopes = Object.fromEntries(Object.entries(choices).map(([key, { label }]) => [key, label]));

  function write(format: Format): Promise<Blob> {
    closeDialog();
    const items = scope !== 'case' || format.takes === 'top' ? chosen : [];
    // UTC is what the page shows until a zone is chosen, so then the files' own zone is the better site time.
    return engine.export(format.id, { items, redact, zone: zone === 'UTC' ? undefined : zone });
  }
  async function save(format: Format, convert?: (blob: Blob) => Promise<Blob>): Promise<void> {
    const blob = await write(format);
    // The case's name may be a host's.
    const stem = redact ? 'redacted' : await getCaseFileStem();
    downloadBlob(`${stem}.${convert ? 'png' : format.extension}`, (await convert?.(blob)) ?? blob);
  }
  async function copy(format: Format): Promise<void> {
    await navigator.clipboard.writeText(await (await write(format)).text());
    notify({ text: `Copied${redact ? ', redacted' : ''}: ${format.label}.` });
  }
  const describeContents = ({ takes }: Format): string => {
    if (scope !== 'case' || takes === 'top') return choice?.label.toLowerCase() ?? 'needs a chain';
    return takes === 'raised' ? 'the raised and the confirmed chains' : 'every node and chain';
  };
  const options = formats.flatMap((format) => [
    { format, label: format.label },
    ...(format.id === 'svg' ? [{ format, label: 'PNG diagram', convert: convertToPng }] : []),
  ]);

  return (
    <Dialog title="Export" size="medium">
      <div className="form">
        <SegmentedControl
          label="What to export"
          value={scope}
          options={{ case: 'The whole case', ...scopes } as Record<typeof scope, string>}
          onChange={setScope}
        />
        {choice && (
          <p role="status">
            {choice.label}: <b>{choice.title}</b>
          </p>
        )}
        <RedactionChoice />
        <ul className="formats">
          {options.map((option) => (
            <li key={option.label}>
              <button
                disabled={
                  (option.format.takes === 'top' && !chosen.length) || (option.format.single && chosen.length > 1)
                }
                onClick={() =>
                  void save(option.format, 'convert' in option ? option.convert : undefined).catch(notifyError)
                }
              >
                {option.label}
              </button>
              <span className="muted">
                {option.format.single && chosen.length > 1 ? 'holds only one chain' : describeContents(option.format)}
              </span>{' '}
              {option.format.type === 'text/plain' && chosen.length === 1 && (
                <button
                  className="link"
                  aria-label={`Copy ${option.format.id}`}
                  onClick={() => void copy(option.format).catch(notifyError)}
                >
                  Copy
                </button>
              )}
            </li>
          ))}
        </ul>
      </div>
    </Dialog>
  );
}
