import { useState, type SyntheticEvent } from 'react';
import { formatCount } from '../../model/format';
import type { StorageProtection } from '../../worker/api';
import { readSubmittedForm } from '../components/form';
import { useEngineStatus } from '../state/engine';
import { deleteLockedCases, encryptOldCases, unlock, useProtection } from '../state/protection';

const MIN_PASSPHRASE_LENGTH = 8;

function PassphraseForm({ isNew }: { isNew: boolean }) {
  const [problem, setProblem] = useState<string>();
  const [isBusy, setBusy] = useState(false);
  function submit(event: SyntheticEvent<HTMLFormElement>): void {
    const field = readSubmittedForm(event);
    const passphrase = field('passphrase') ?? '';
    if (isNew && passphrase.length < MIN_PASSPHRASE_LENGTH)
      return setProblem(`Use at least ${MIN_PASSPHRASE_LENGTH} characters.`);
    if (isNew && passphrase !== field('again')) return setProblem('The two differ.');
    setBusy(true);
    setProblem(undefined);
    unlock(passphrase, isNew)
      .catch((error: Error) => setProblem(error.message))
      .finally(() => setBusy(false));
  }
  const autoComplete = isNew ? 'new-password' : 'current-password';
  return (
    <form onSubmit={submit}>
      <input
        name="passphrase"
        type="password"
        aria-label="Passphrase"
        placeholder="Passphrase"
        autoComplete={autoComplete}
        required
      />
      {isNew && (
        <input
          name="again"
          type="password"
          aria-label="Type it again"
          placeholder="Type it again"
          autoComplete={autoComplete}
          required
        />
      )}
      <button className="primary" disabled={isBusy}>
        {isNew ? 'Encrypt and save' : 'Unlock'}
      </button>
      {problem && (
        <span role="alert" className="problem">
          {problem}
        </span>
      )}
    </form>
  );
}

function describeProtection({ lockedVaults }: StorageProtection, isNew: boolean): string {
  if (!isNew)
    return 'The saved cases are locked. Until you unlock them, your work is kept only in this tab and in case files.';
  if (lockedVaults)
    return 'A new passphrase starts a new list of cases. The locked ones stay, and open again with their own.';
  return 'Without a passphrase, a case is kept only in this tab and in case files, since other local pages could read it. A forgotten passphrase cannot be recovered.';
}

/** Asks once in each tab, and never stands in the way of the work. */
export function PassphraseBanner() {
  const protection = useProtection();
  const isUnsaved = useEngineStatus(({ save }) => save.state === 'locked');
  const [wantsNew, setWantsNew] = useState(false);
  if (!protection) return null;
  const { isUnlocked, lockedVaults, unencryptedCases } = protection;
  const exposed = unencryptedCases > 0 && (
    <b>Other local pages can still read {formatCount(unencryptedCases, 'case')} that an earlier version saved. </b>
  );
  if (isUnlocked) {
    return (
      exposed && (
        <p role="alert" className="banner">
          {exposed}
          <button onClick={() => void encryptOldCases()}>Encrypt now</button>
        </p>
      )
    );
  }
  const isNew = wantsNew || !lockedVaults;
  return (
    <section
      aria-label="Encryption"
      className={isUnsaved || exposed ? 'banner passphrase urgent' : 'banner passphrase'}
    >
      <p>
        {exposed}
        {describeProtection(protection, isNew)}
      </p>
      <PassphraseForm key={String(isNew)} isNew={isNew} />
      {lockedVaults > 0 && (
        <button className="link" onClick={() => setWantsNew(!wantsNew)}>
          {wantsNew ? 'Back' : 'Forgotten?'}
        </button>
      )}
    </section>
  );
}

export function LockedCases() {
  const protection = useProtection();
  if (!protection?.isUnlocked || !protection.lockedVaults) return null;
  return (
    <p className="muted">
      This browser also keeps cases under {formatCount(protection.lockedVaults, 'other passphrase')}. Reload the page to
      give one, or{' '}
      <button className="link" onClick={deleteLockedCases}>
        delete those cases
      </button>
      .
    </p>
  );
}
