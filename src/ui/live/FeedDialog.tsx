import { useState, type SyntheticEvent } from 'react';
import { DEFAULT_RETENTION, RETENTION_CHOICES } from '../../model/feed';
import { capitalise, formatNumber } from '../../model/format';
import { SegmentedControl } from '../components/controls';
import { Dialog } from '../components/Dialog';
import { readSubmittedForm } from '../components/form';
import { changeCase } from '../state/actions';
import { addFeed } from '../state/live';
import { select } from '../state/selection';
import { ClusterFields, readClusterQuery } from './ClusterFields';
import { canPickFolders, listFolderFiles, pickFolder } from './folders';
import { readSignInFields, SignInFields } from './SignInFields';

const KINDS = {
  cluster: 'OpenSearch or Elasticsearch',
  folder: 'A growing file',
  url: 'A polled URL',
  events: 'Server-sent events',
};
const DESCRIPTIONS = {
  cluster:
    'The cluster folds its alerts into bursts, so it may hold far more than a tab could. Documents are fetched when you open a step.',
  folder:
    'Choose the log’s folder, so that its rotated copies can be read to their end too. In any browser, greychain --follow FILE does the same.',
  url: 'A log that grows, or a JSON list of the latest alerts. It is asked once a second.',
  events:
    'Each event’s data is one alert: JSON, or a line of a log. If the server resumes by id, a broken connection loses nothing.',
};

export function FeedDialog() {
  const [kind, setKind] = useState<keyof typeof KINDS>('cluster');
  const [picked, setPicked] = useState<{ folder: FileSystemDirectoryHandle; files: string[] }>();
  const [problem, setProblem] = useState<string>();

  async function pick(): Promise<void> {
    const folder = await pickFolder();
    if (folder) setPicked({ folder, files: await listFolderFiles(folder) });
  }

  async function add(event: SyntheticEvent<HTMLFormElement>): Promise<void> {
    const field = readSubmittedForm(event);
    const access = { ...readSignInFields(event.currentTarget), folder: picked?.folder };
    const address = field('address') ?? '';
    const query = kind === 'cluster' ? readClusterQuery(field) : undefined;
    const name = query?.index ?? address.replace(/^https?:\/\/|\?.*$/g, '');
    await changeCase(() =>
      addFeed({ name, kind, address, query, retention: Number(field('retention')), options: {} }, access).then(
        () => select({ dialog: undefined, view: 'Sources' }),
        (error: Error) => setProblem(error.message),
      ),
    );
  }

  return (
    <Dialog title="Add a live source" size="medium">
      <form className="form" onSubmit={(event) => void add(event)}>
        <SegmentedControl label="Kind of source" value={kind} options={KINDS} onChange={setKind} />
        <p className="muted">{DESCRIPTIONS[kind]}</p>
        {kind === 'folder' ? (
          <div className="row end">
            <button type="button" disabled={!canPickFolders} onClick={() => void pick()}>
              {canPickFolders ? 'Choose the folder' : 'This browser cannot follow a file'}
            </button>
            <label>
              File
              <select name="address" required>
                {picked?.files.map((name) => (
                  <option key={name}>{name}</option>
                ))}
              </select>
            </label>
          </div>
        ) : (
          <>
            <label>
              Address
              <input
                name="address"
                type="url"
                required
                placeholder={kind === 'cluster' ? 'https://indexer.example:9200' : 'https://sensor.example/alerts'}
              />
            </label>
            <SignInFields />
          </>
        )}
        {kind === 'cluster' && <ClusterFields />}
        <label>
          Keep the newest
          <select name="retention" defaultValue={DEFAULT_RETENTION}>
            {RETENTION_CHOICES.map((count) => (
              <option key={count} value={count}>
                {formatNumber(count)} {kind === 'cluster' ? 'bursts' : 'alerts'}, and all that was triaged
              </option>
            ))}
          </select>
        </label>
        {problem && (
          <p role="alert" className="problem">
            {capitalise(problem)}.
          </p>
        )}
        <div className="row">
          <button className="primary">Connect</button>
        </div>
      </form>
    </Dialog>
  );
}
