import { useState, type SyntheticEvent } from 'react';
import { CLUSTER_PRESETS, isRemoteFeed } from '../../model/feed';
import { formatCount, formatNumber } from '../../model/format';
import { Tag } from '../components/controls';
import { SentenceList, useClock } from '../components/time';
import { useEngineStatus } from '../state/engine';
import { pauseFeed, readCommandAccess, removeFeed, resumeFeed, type FeedView } from '../state/live';
import { select } from '../state/selection';
import { pickFolder } from './folders';
import { HealthTag } from './LiveStatus';
import { readSignInFields, SignInFields } from './SignInFields';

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
          ? `${formatCount(folded, 'alert')} in ${formatCount(imported, 'burst')}`
          : `${formatNumber(imported)} read, ${formatNumber(skipped)} skipped`}
        , <span className={rejectedCount ? 'problem' : undefined}>{formatNumber(rejectedCount)} rejected</span>.{' '}
        {newest > 0 && `The newest is from ${clock.formatFull(newest)}. `}
      </p>
      <p className="muted">
        The case keeps the newest {formatNumber(retention)}. Of older ones it keeps those that you triaged, and the
        start of each step of a raised chain.
      </p>
      {latest && <SentenceList sentences={latest.assumed} />}
      {rejectedCount > 0 && (
        <details>
          <summary>The latest rejected lines</summary>
          <ul className="sentences">
            {rejected.map(({ part, line, reason }, i) => (
              <li key={i}>
                {part}, line {formatNumber(line)}: {reason}.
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
  const health = useEngineStatus(({ feeds }) => feeds[name] as (typeof feeds)[string] | undefined);
  const [isSigningIn, setSigningIn] = useState(false);
  const clock = useClock();
  const isRunning = health && !['failed', 'complete', 'paused'].includes(health.state);
  const question = health?.question;
  const lastResponse = health?.lastResponseAt
    ? `Last heard ${clock.formatFull(health.lastResponseAt)}`
    : 'Not heard since this case was opened';
  const origin = [address !== name && address, query && CLUSTER_PRESETS[query.preset].name, query?.filter];

  async function resume(): Promise<void> {
    if (kind === 'command') return void (await resumeFeed(name, readCommandAccess()));
    const folder = kind === 'folder' && health?.state === 'failed' ? await pickFolder() : undefined;
    await resumeFeed(name, folder && { folder });
  }
  function signIn(event: SyntheticEvent<HTMLFormElement>): void {
    event.preventDefault();
    void resumeFeed(name, readSignInFields(event.currentTarget)).then(() => setSigningIn(false));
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
            {question ? 'Choose how it is read' : 'Change how it is read'}
          </button>
        )}
        {isRemoteFeed(feed) && <button onClick={() => setSigningIn(!isSigningIn)}>Sign in</button>}
        <button onClick={() => void (isRunning ? pauseFeed(name) : resume())}>{isRunning ? 'Pause' : 'Resume'}</button>
        <button onClick={remove}>Remove</button>
      </div>
      <p className="muted">{[lastResponse, ...origin].filter(Boolean).join(' · ')}</p>
      {health?.detail && (
        <p role="status" className={health.state === 'failed' || health.state === 'retrying' ? 'problem' : undefined}>
          {health.detail}
        </p>
      )}
      {isSigningIn && (
        <form className="form" onSubmit={signIn}>
          <SignInFields />
          <div className="row">
            <button className="primary">Sign in and resume</button>
          </div>
        </form>
      )}
      <FeedContents feed={feed} />
    </section>
  );
}
