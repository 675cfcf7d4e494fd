import { useState, type SyntheticEvent } from 'react';
import { CLUSTER_PRESETS } from '../../model/feed';
import { counted, numeral } from '../../model/words';
import { Tag } from '../parts/controls';
import { Sentences, useClock } from '../parts/time';
import { useStatus } from '../state/engine';
import { commandAccess, pauseFeed, removeFeed, resumeFeed, type FeedView } from '../state/live';
import { select } from '../state/selection';
import { pickFolder } from './folders';
import { HealthTag } from './LiveStatus';
import { accessFrom, SignIn } from './SignIn';

const KIND_NAMES = {
  url: 'polled',
  events: 'events',
  folder: 'file',
  command: 'file',
  cluster: 'cluster',
  sample: 'synthetic',
};

function Holdings({ feed }: { feed: FeedView }) {
  const { imported, folded, skipped, rejected, rejectedCount, retention, newest, latest } = feed;
  const clock = useClock();
  return (
    <>
      <p>
        {folded
          ? `${counted(folded, 'alert')} in ${counted(imported, 'burst')}`
          : `${numeral(imported)} read, ${numeral(skipped)} skipped`}
        , <span className={rejectedCount ? 'problem' : undefined}>{numeral(rejectedCount)} rejected</span>.{' '}
        {newest > 0 && `The newest is from ${clock.full(newest)}. `}
      </p>
      <p className="muted">
        It keeps the newest {numeral(retention)}, all that was triaged, and the start of each step of a raised chain.
      </p>
      {latest && <Sentences of={latest.assumed} />}
      {rejectedCount > 0 && (
        <details>
          <summary>The latest rejected lines</summary>
          <ul className="sentences">
            {rejected.map(({ part, line, reason }, i) => (
              <li key={i}>
                {part}, line {numeral(line)}: {reason}.
              </li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
}

export function FeedCard({ feed }: { feed: FeedView }) {
  const { name, kind, address, query, latest } = feed;
  const health = useStatus(({ feeds }) => feeds[name] as (typeof feeds)[string] | undefined);
  const [isSigningIn, setSigningIn] = useState(false);
  const isRemote = ['url', 'events', 'cluster'].includes(kind);
  const isRunning = health && !['failed', 'complete'].includes(health.state);
  const question = health?.question;

  async function resume(): Promise<void> {
    const folder = kind === 'folder' && health?.state === 'failed' ? await pickFolder() : undefined;
    await resumeFeed(name, folder ? { folder } : kind === 'command' ? commandAccess() : undefined);
  }
  function signIn(event: SyntheticEvent<HTMLFormElement>): void {
    event.preventDefault();
    void resumeFeed(name, accessFrom(event.currentTarget)).then(() => setSigningIn(false));
  }
  const remove = () => confirm(`Remove ${name}, and all the alerts that it has sent?`) && void removeFeed(name);

  return (
    <section className="card" aria-label={name}>
      <div className="row">
        <h2>
          {name} <Tag kind="plain">{KIND_NAMES[kind]}</Tag> <HealthTag health={health} />
        </h2>
        <span className="spacer" />
        {(question ?? latest) && (
          <button onClick={() => select({ dialog: { type: 'source', name } })}>
            {question ? 'Say how it is read' : 'Change how it is read'}
          </button>
        )}
        {isRemote && <button onClick={() => setSigningIn(!isSigningIn)}>Sign in</button>}
        <button onClick={() => void (isRunning ? pauseFeed(name) : resume())}>{isRunning ? 'Pause' : 'Resume'}</button>
        <button onClick={remove}>Remove</button>
      </div>
      {isRemote && (
        <p className="muted">
          {address} {query && `· ${CLUSTER_PRESETS[query.preset]}${query.filter && ` · ${query.filter}`}`}
        </p>
      )}
      {health?.detail && (
        <p role="status" className={health.state === 'failed' || health.state === 'retrying' ? 'problem' : undefined}>
          {health.detail}
        </p>
      )}
      {isSigningIn && (
        <form className="form" onSubmit={signIn}>
          <SignIn />
          <div className="row">
            <button className="primary">Sign in and resume</button>
          </div>
        </form>
      )}
      <Holdings feed={feed} />
    </section>
  );
}
