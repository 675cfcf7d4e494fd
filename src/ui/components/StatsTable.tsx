import type { CSSProperties, ReactNode } from 'react';

/** A figure with a bar behind it. `share` is from 0 to 1. */
export function BarCell({ share, children = share.toFixed(3) }: { share: number; children?: ReactNode }) {
  return (
    <td className="meter" style={{ '--share': share } as CSSProperties}>
      {children}
    </td>
  );
}

/** A figure on a shade. `share` is from 0 to 1. */
export function ShadedCell({ share, title, children }: { share: number; title?: string; children: ReactNode }) {
  return (
    <td className="shaded" title={title} style={{ '--share': share } as CSSProperties}>
      {children}
    </td>
  );
}

interface StatsTableProps {
  label: string;
  head: string[];
  /** The titles of the columns that hold words, not figures. */
  words?: string[];
  children: ReactNode;
}

export function StatsTable({ label, head, words, children }: StatsTableProps) {
  return (
    <div className="figures scroll" role="region" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {head.map((title, i) => (
              <th key={i} scope="col" title={title} className={words?.includes(title) ? 'text' : undefined}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

export function Card({ title, about, children }: { title: string; about?: string; children: ReactNode }) {
  return (
    <section className="card">
      <h2>{title}</h2>
      {about && <p className="muted">{about}</p>}
      {children}
    </section>
  );
}
