import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { create } from 'zustand';
import { counted, quoted } from '../../model/words';
import { Choice } from '../parts/controls';
import { closeDialog, Dialog } from '../parts/Dialog';
import { download, fileStem, tell } from '../state/actions';
import { engine } from '../state/engine';
import { notify } from '../state/notices';
import { usePreferences } from '../state/preferences';
import { useStory } from '../state/reading';
import { useSelection } from '../state/selection';

const PNG_SCALE = 2;

/** Outlasts the dialog, so that the second file for the same recipient does not go out in the clear. */
const useRedaction = create(() => ({ redact: false }));

async function asPng(svg: Blob): Promise<Blob> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = new OffscreenCanvas(PNG_SCALE * image.width, PNG_SCALE * image.height);
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

type Format = Awaited<ReturnType<typeof engine.formats>>[number];

interface Chosen {
  stories: string[];
  label: string;
  /** Says which chains they are. */
  title: string;
}

/** The likeliest first. A verdict moves on to the next chain, but what is exported then is mostly the one just judged. */
function useChoices(): Partial<Record<'judged' | 'chosen', Chosen>> {
  const story = useStory();
  const marked = useSelection((selection) => selection.marked.stories);
  const judged = useSelection(({ justJudged }) => justJudged);
  if (marked.length)
    return { chosen: { stories: marked, label: 'What is marked', title: counted(marked.length, 'marked item') } };
  return {
    ...(judged && { judged: { ...judged, label: 'What was just judged' } }),
    ...(story && { chosen: { stories: [story.id], label: 'The selected chain', title: quoted(story.title) } }),
  };
}

function RedactionChoice() {
  const { redact } = useRedaction();
  const saveKey = async (): Promise<void> =>
    download(`${await fileStem()}.redaction-key.csv`, await engine.redactionKey());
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
          <button className="link" onClick={() => void saveKey().catch(tell)}>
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
  const { data: formats = [] } = useQuery({ queryKey: ['formats'], queryFn: () => engine.formats() });
  const choices = useChoices();
  const isMarked = useSelection(({ marked }) => marked.stories.length > 0);
  const [scope, setScope] = useState<'case' | keyof typeof choices>(isMarked ? 'chosen' : 'case');
  const choice = scope === 'case' ? (choices.judged ?? choices.chosen) : choices[scope];
  const chosen = choice?.stories ?? [];
  const scopes = Object.fromEntries(Object.entries(choices).map(([key, { label }]) => [key, label]));

  function write(format: Format): Promise<Blob> {
    closeDialog();
    const stories = scope !== 'case' || format.takes === 'top' ? chosen : [];
    // UTC is what the page shows until a zone is chosen, so then the files' own zone is the better site time.
    return engine.export(format.id, { stories, redact, zone: zone === 'UTC' ? undefined : zone });
  }
  async function save(format: Format, convert?: (blob: Blob) => Promise<Blob>): Promise<void> {
    const blob = await write(format);
    // The case's name may be a host's.
    const stem = redact ? 'redacted' : await fileStem();
    download(`${stem}.${convert ? 'png' : format.extension}`, (await convert?.(blob)) ?? blob);
  }
  async function copy(format: Format): Promise<void> {
    await navigator.clipboard.writeText(await (await write(format)).text());
    notify({ text: `Copied${redact ? ', redacted' : ''}: ${format.label}.` });
  }
  const holds = ({ takes }: Format): string => {
    if (scope !== 'case' || takes === 'top') return choice?.label.toLowerCase() ?? 'needs a chain';
    return takes === 'raised' ? 'the raised and the confirmed chains' : 'every node and chain';
  };
  const options = formats.flatMap((format) => [
    { format, label: format.label },
    ...(format.id === 'svg' ? [{ format, label: 'PNG picture', convert: asPng }] : []),
  ]);

  return (
    <Dialog title="Export" size="medium">
      <div className="form">
        <Choice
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
                onClick={() => void save(option.format, 'convert' in option ? option.convert : undefined).catch(tell)}
              >
                {option.label}
              </button>
              <span className="muted">
                {option.format.single && chosen.length > 1 ? 'holds only one chain' : holds(option.format)}
              </span>{' '}
              {option.format.type === 'text/plain' && chosen.length === 1 && (
                <button
                  className="link"
                  aria-label={`Copy ${option.format.id}`}
                  onClick={() => void copy(option.format).catch(tell)}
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
