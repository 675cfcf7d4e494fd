import { create } from 'zustand';
import type { QueryResult } from '../../worker/api';
import { Tag } from '../components/controls';
import { downloadBlob, getCaseFileStem, notifyError } from '../state/actions';
import { engine, useEngineQuery } from '../state/engine';

/** Outlasts the dialog, so that the second file for the same recipient does not go out in the clear. */
const useChoices = create(() => ({ redact: false, ticked: new Set<string>() }));

export interface Redaction {
  redact: boolean;
  offers: QueryResult<'disclosureOffers'>;
  /** Only what is ticked on the screen, and not what was ticked for another chain or case. */
  disclose: string[];
}

export function useRedaction(items: string[], isWholeCase: boolean): Redaction {
  const { redact, ticked } = useChoices();
  const offers = useEngineQuery('disclosureOffers', redact ? [items, isWholeCase] : undefined).data ?? [];
  return { redact, offers, disclose: offers.map(({ value }) => value).filter((value) => ticked.has(value)) };
}

function setTicked(values: string[], isTicked: boolean): void {
  const ticked = new Set(useChoices.getState().ticked);
  for (const value of values) {
    if (isTicked) ticked.add(value);
    else ticked.delete(value);
  }
  useChoices.setState({ ticked });
}

function DisclosureChoice({ offers, disclose }: Redaction) {
  const undoubted = offers.filter(({ mayBeOurs }) => !mayBeOurs).map(({ value }) => value);
  const ticked = new Set(disclose);
  return (
    <fieldset className="disclosure">
      <legend>Share the attacker’s addresses: tick those that you know are not the site’s</legend>
      <ul>
        {offers.map(({ value, mayBeOurs }) => (
          <li key={value}>
            <label className="check">
              <input
                type="checkbox"
                checked={ticked.has(value)}
                onChange={({ target }) => setTicked([value], target.checked)}
              />
              {value} {mayBeOurs && <Tag kind="medium">may be your own</Tag>}
            </label>
          </li>
        ))}
      </ul>
      {undoubted.length > 1 && (
        <button className="link" onClick={() => setTicked(disclose.length ? disclose : undoubted, !disclose.length)}>
          {disclose.length ? 'Tick none' : `Tick all${undoubted.length < offers.length ? ' without a warning' : ''}`}
        </button>
      )}
    </fieldset>
  );
}

async function saveKey(): Promise<void> {
  downloadBlob(`${await getCaseFileStem()}.redaction-key.csv`, await engine.exportRedactionKey());
}

export function RedactionChoice(redaction: Redaction) {
  const { redact, offers } = redaction;
  return (
    <>
      <label className="check">
        <input
          type="checkbox"
          checked={redact}
          onChange={({ target }) => useChoices.setState({ redact: target.checked })}
        />
        Redact, for sharing outside the site
      </label>
      {redact && (
        <p className="muted">
          Names, addresses and accounts become pseudonyms. Notes and the alerts’ own words are left out. Times and
          hashes stay.{' '}
          <button className="link" onClick={() => void saveKey().catch(notifyError)}>
            Save the key to the pseudonyms
          </button>
          , and do not send it along.
        </p>
      )}
      {redact && offers.length > 0 && <DisclosureChoice {...redaction} />}
    </>
  );
}
