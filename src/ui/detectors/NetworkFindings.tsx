import { sum } from 'd3';
import { numeral, quoted } from '../../model/words';
import { Curves, Histograms } from './Curves';
import type { DetectorView } from '../state/detectors';
import { Card, Figures, Shaded } from '../parts/figures';

type Props = Pick<DetectorView, 'classes'> & Extract<DetectorView['classifier'], { kind: 'sequence' | 'drl-gan' }>;

export function NetworkFindings({ classes, ...learned }: Props) {
  const { curves, backend, samplesPerSecond } = learned.findings;
  return (
    <>
      <Card
        title="Training"
        about={`On ${backend}, at ${numeral(Math.round(samplesPerSecond))} samples a second. The state that did best on the validation records was kept.`}
      >
        <Curves curves={curves} />
      </Card>
      {learned.kind === 'drl-gan' && (
        <>
          <Card
            title="Reactions"
            about="What the agent chose for the held-back records. Its choice is the severity of its alert."
          >
            <Figures
              label="Reactions"
              head={['Class', 'Deserves', 'Low', 'Medium', 'High', 'Critical']}
              words={['Deserves']}
            >
              {learned.findings.reactions.map(({ deserved, chosen }, label) => (
                <tr key={label}>
                  <th scope="row">{classes[label]}</th>
                  <td className="text">{deserved}</td>
                  {chosen.map((count, i) => (
                    <Shaded key={i} share={count && count / sum(chosen)}>
                      {count ? numeral(count) : '·'}
                    </Shaded>
                  ))}
                </tr>
              ))}
            </Figures>
          </Card>
          {learned.findings.comparisons.map(({ label, features }) => (
            <Card
              key={label}
              title={`Real and generated ${quoted(label)}`}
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
