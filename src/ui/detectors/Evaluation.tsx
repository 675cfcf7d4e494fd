import { numeral, percent } from '../../model/words';
import type { DetectorView } from '../state/detectors';
import { Bar, Card, Figures, Shaded } from '../parts/figures';

type Props = Pick<DetectorView, 'classes'> & NonNullable<DetectorView['classifier']>;

/** Above this many classes, the two tables do not fit side by side. */
const FEW = 3;

export function Evaluation({ classes, confusion, figures }: Props) {
  return (
    <div className={classes.length > FEW ? undefined : 'pair'}>
      <Card
        title="Each class"
        about="On the records that were held back. Precision: how many of its alerts were right. Recall: how many it found."
      >
        <Figures label="Figures for each class" head={['Class', 'Records', 'Precision', 'Recall', 'F1']}>
          {figures.classes.map(({ support, precision, recall, f1 }, label) => (
            <tr key={label}>
              <th scope="row">{classes[label]}</th>
              <td>{numeral(support)}</td>
              {support ? (
                [precision, recall, f1].map((share, i) => <Bar key={i} share={share} />)
              ) : (
                <td colSpan={3} className="text muted">
                  Too few to test
                </td>
              )}
            </tr>
          ))}
        </Figures>
      </Card>
      <Card title="Confusion matrix" about="A row is what the records were, and a column is what the detector said.">
        <Figures label="Confusion matrix" head={['Class', ...classes]}>
          {confusion.map((row, label) => (
            <tr key={label}>
              <th scope="row">{classes[label]}</th>
              {row.map((count, said) => (
                <Shaded key={said} share={count && count / figures.classes[label].support}>
                  {count ? numeral(count) : '·'}
                </Shaded>
              ))}
            </tr>
          ))}
        </Figures>
      </Card>
    </div>
  );
}

export function ThreatFeatures({ classes, clusters }: Props) {
  const most = Math.max(...clusters.flatMap(({ importance }) => importance));
  return (
    <Card
      title="What marks each threat"
      about="Features chosen by L1 regularisation and a random forest, with their share of the importance for each threat. Features that move together are one row. The matrix compares these features’ means with each device type’s normal ones."
    >
      <Figures label="Importance for each threat" head={['Feature', ...classes.slice(1)]}>
        {clusters.map(({ features, importance }) => (
          <tr key={features[0]}>
            <th scope="row" title={features.join(', ')}>
              {features[0]} {features.length > 1 && <span className="muted">and {features.length - 1} like it</span>}
            </th>
            {importance.map((share, threat) => (
              <Shaded key={threat} share={share / most}>
                {percent(share)}
              </Shaded>
            ))}
          </tr>
        ))}
      </Figures>
    </Card>
  );
}
