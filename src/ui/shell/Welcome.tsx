import type { SampleId } from '../../worker/api';
import { CaseList } from '../cases/CaseList';
import { StoredMemoryList } from '../memory/StoredMemoryList';
import { downloadBlob, loadSample, notifyError } from '../state/actions';
import { engine } from '../state/engine';
import { replaySample } from '../state/live';
import { select } from '../state/selection';
import { FILE_INPUT_ID } from './files';

function TemplateLink({ sample, index, children }: { sample: SampleId; index: number; children: string }) {
  const save = () =>
    engine
      .getSampleFiles(sample)
      .then(
        (files) => downloadBlob(files[index].name, new Blob([files[index].text], { type: 'text/csv' })),
        notifyError,
      );
  return (
    <button className="link" onClick={() => void save()}>
      {children}
    </button>
  );
}

export function Welcome() {
  return (
    <main className="welcome">
      <button className="drop-zone" onClick={() => document.getElementById(FILE_INPUT_ID)?.click()}>
        <strong>Drop alerts and a device inventory here</strong>
        <span>
          CSV, xlsx or JSON from Suricata, Snort, Zeek, Wazuh, Elastic, Splunk, Sentinel and others, CEF and LEEF.
        </span>
        <span>
          Indicator lists, telemetry, archives, folders and saved cases work too. Nothing leaves this machine.
        </span>
      </button>
      <div className="row">
        <button className="primary" onClick={() => void loadSample('plant')}>
          Open the sample plant
        </button>
        <button onClick={() => void replaySample()}>Replay it as a stream</button>
        <button onClick={() => void loadSample('paper')}>Open the paper’s example</button>
        <button onClick={() => select({ dialog: { type: 'feed' } })}>Add a live source</button>
      </div>
      <p className="muted">
        The sample is synthetic: five days at a dairy, with one attack in them. Its files serve as templates:{' '}
        <TemplateLink sample="plant" index={0}>
          alerts
        </TemplateLink>
        ,{' '}
        <TemplateLink sample="plant" index={1}>
          inventory
        </TemplateLink>{' '}
        and the paper’s{' '}
        <TemplateLink sample="paper" index={2}>
          matrix
        </TemplateLink>
        .
      </p>
      <CaseList />
      <StoredMemoryList />
    </main>
  );
}
