import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { counted, quoted } from '../../model/words';
import { Choice } from '../parts/controls';
import { closeDialog, Dialog } from '../parts/Dialog';
import { download, fileStem, tell } from '../state/actions';
import { engine } from '../state/engine';
import { useStory } from '../state/reading';
import { useSelection } from '../state/selection';

const PNG_SCALE = 2;

async function asPng(svg: Blob): Promise<Blob> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = new OffscreenCanvas(PNG_SCALE * image.width, PNG_SCALE * image.height);
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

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

export function ExportDialog() {
  const { data: formats = [] } = useQuery({ queryKey: ['formats'], queryFn: () => engine.formats() });
  const choices = useChoices();
  const isMarked = useSelection(({ marked }) => marked.stories.length > 0);
  const [scope, setScope] = useState<'case' | keyof typeof choices>(isMarked ? 'chosen' : 'case');
  const choice = scope === 'case' ? (choices.judged ?? choices.chosen) : choices[scope];
  const chosen = choice?.stories ?? [];
  const scopes = Object.fromEntries(Object.entries(choices).map(([key, { label }]) => [key, label]));

  async function save(format: (typeof formats)[number], convert?: (blob: Blob) => Promise<Blob>): Promise<void> {
    closeDialog();
    const blob = await engine.export(format.id, scope !== 'case' || format.takes === 'top' ? chosen : []);
    download(`${await fileStem()}.${convert ? 'png' : format.extension}`, (await convert?.(blob)) ?? blob);
  }
  const holds = ({ takes }: (typeof formats)[number]): string => {
    if (scope !== 'case' || takes === 'top') return choice?.label.toLowerCase() ?? 'needs a chain';
    return takes === 'raised' ? 'the raised chains' : 'every node and chain';
  };
  const options = formats.flatMap((format) => [
    { format, label: format.label },
    ...(format.id === 'svg' ? [{ format, label: 'PNG picture', convert: asPng }] : []),
  ]);

  return (
    <Dialog title="Export">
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
              </span>
            </li>
          ))}
        </ul>
      </div>
    </Dialog>
  );
}
