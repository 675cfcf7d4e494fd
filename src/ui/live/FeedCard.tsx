import { useState, type SyntheticEvent } from 'react';
import { CLUSTER_PRESETS, isRemote } from '../../model/feed';
import { counted, numeral } from '../../model/words';
import { Tag } from '../parts/controls';
import { Sentences, useClock } from '../parts/time';
import { useStatus } from '../state/engine';
import { pauseFeed, readCommandAccess, removeFeed, resumeFeed, type FeedView } from '../state/live';
import { select } from '../state/selection';
import { pickFolder } from './folders';
import { HealthTag } from './LiveStatus';
import { readAccess, SignIn } from './SignIn';

const KIND_NAMES = {
  url: 'polled',
  events: 'events',
  folder: 'file',
  command: 'file',
  cluster: 'cluster',
  sample: 'synthetic',
};

function FeedContents({ feed }: { feed: FeedView }) {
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
  const clock = useClock();
  const isRunning = health && !['failed', 'complete', 'paused'].includes(health.state);
  const question = health?.question;
  const heard = health?.heardAt ? `Last heard ${clock.full(health.heardAt)}` : 'Not heard since this case was opened';
  const whereFrom = [address !== name && address, query && CLUSTER_PRESETS[query.preset].name, query?.filter];

  async function resume(): Promise<void> {
    if (kind === 'command') return void (await resumeFeed(name, readCommandAccess()));
    const folder = kind === 'folder' && health?.state === 'failed' ? await pickFolder() : undefined;
    await resumeFeed(name, folder && { folder });
  }
  function signIn(event: SyntheticEvent<HTMLFormElement>): void {
    event.preventDefault();
    void resumeFeed(name, readAccess(event.currentTarget)).then(() => setSigningIn(false));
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
        {isRemote(feed) && <button onClick={() => setSigningIn(!isSigningIn)}>Sign in</button>}
        <button onClick={() => void (isRunning ? pauseFeed(name) : resume())}>{isRunning ? 'Pause' : 'Resume'}</button>
        <button onClick={remove}>Remove</button>
      </div>
      <p className="muted">{[heard, ...whereFrom].filter(Boolean).join(' · ')}</p>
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
      <FeedContents feed={feed} />
    </section>
  );
}
