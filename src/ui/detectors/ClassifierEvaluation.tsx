import { formatNumber, formatPercent } from '../../model/format';
import type { DetectorDetails } from '../state/detectors';
import { BarCell, Card, StatsTable, ShadedCell } from '../components/StatsTable';

type Props = Pick<DetectorDetails, 'classes'> & NonNullable<DetectorDetails['classifier']>;

/** Above this many classes, the two tables do not fit side by side. */
const MAX_CLASSES_SIDE_BY_SIDE = 3;

export function ClassifierEvaluation({ classes, confusion, figures }: Props) {
  return (
    <div className={classes.length > MAX_CLASSES_SIDE_BY_SIDE ? undefined : 'pair'}>
      <Card
        title="Each class"
        about="On the records that were held back. Precision: how many of its alerts were right. Recall: how many it found."
      >
        <StatsTable label="Figures for each class" head={['Class', 'Records', 'Precision', 'Recall', 'F1']}>
          {figures.classes.map(({ support, precision, recall, f1 }, label) => (
            <tr key={label}>
              <th scope="row">{classes[label]}</th>
              <td>{formatNumber(support)}</td>
              {support ? (
                [precision, recall, f1].map((share, i) => <BarCell key={i} share={share} />)
              ) : (
                <td colSpan={3} className="text muted">
                  Too few to test
                </td>
              )}
            </tr>
          ))}
        </StatsTable>
      </Card>
      <Card title="Confusion matrix" about="A row is what the records were, and a column is what the detector said.">
        <StatsTable label="Confusion matrix" head={['Class', ...classes]}>
          {confusion.map((row, label) => (
            <tr key={label}>
              <th scope="row">{classes[label]}</th>
              {row.map((count, predicted) => (
                <ShadedCell key={predicted} share={count && count / figures.classes[label].support}>
                  {count ? formatNumber(count) : '·'}
                </ShadedCell>
              ))}
            </tr>
          ))}
        </StatsTable>
      </Card>
    </div>
  );
}

export function ThreatFeatures({ classes, clusters }: Props) {
  const topImportance = Math.max(...clusters.flatMap(({ importance }) => importance));
  return (
    <Card
      title="What marks each threat"
      about="Features chosen by L1 regularisation and a random forest, with their share of the importance for each threat. Features that move together are one row. The matrix compares these features’ means with each device type’s normal ones."
    >
      <StatsTable label="Importance for each threat" head={['Feature', ...classes.slice(1)]}>
        {clusters.map(({ features, importance }) => (
          <tr key={features[0]}>
            <th scope="row" title={features.join(', ')}>
              {features[0]} {features.length > 1 && <span className="muted">and {features.length - 1} like it</span>}
            </th>
            {importance.map((share, threat) => (
              <ShadedCell key={threat} share={share / topImportance}>
                {formatPercent(share)}
              </ShadedCell>
            ))}
          </tr>
        ))}
      </StatsTable>
    </Card>
  );
}
