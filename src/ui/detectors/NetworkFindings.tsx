import { sum } from 'd3';
import { formatNumber, quoteText } from '../../model/format';
import { TrainingCurves, Histograms } from './charts';
import type { DetectorDetails } from '../state/detectors';
import { Card, StatsTable, ShadedCell } from '../components/StatsTable';

type Props = Pick<DetectorDetails, 'classes'> &
  Extract<DetectorDetails['classifier'], { kind: 'sequence' | 'drl-gan' }>;

export function NetworkFindings({ classes, ...learned }: Props) {
  const { curves, backend, samplesPerSecond } = learned.findings;
  return (
    <>
      <Card
        title="Training"
        about={`On ${backend}, at ${formatNumber(Math.round(samplesPerSecond))} samples a second. The state that did best on the validation records was kept.`}
      >
        <TrainingCurves curves={curves} />
      </Card>
      {learned.kind === 'drl-gan' && (
        <>
          <Card
            title="Reactions"
            about="What the agent chose for the held-back records. Its choice is the severity of its alert."
          >
            <StatsTable
              label="Reactions"
              head={['Class', 'Deserves', 'Low', 'Medium', 'High', 'Critical']}
              words={['Deserves']}
            >
              {learned.findings.reactions.map(({ deserved, chosen }, label) => (
                <tr key={label}>
                  <th scope="row">{classes[label]}</th>
                  <td className="text">{deserved}</td>
                  {chosen.map((count, i) => (
                    <ShadedCell key={i} share={count && count / sum(chosen)}>
                      {count ? formatNumber(count) : '·'}
                    </ShadedCell>
                  ))}
                </tr>
              ))}
            </StatsTable>
          </Card>
          {learned.findings.comparisons.map(({ label, features }) => (
            <Card
              key={label}
              title={`Real and generated ${quoteText(label)}`}
              about="Real records are filled, and generated ones outlined, in standard deviations of all records."
            >
              <div className="multiples">
                {features.map(({ feature, real, generated }) => (
                  <Histograms key={feature} title={feature} filled={real} outlined={generated} ends={['−4', '4']} />
                ))}
              </div>
            </Card>
          ))}
        </>
      )}
    </>
  );
}
