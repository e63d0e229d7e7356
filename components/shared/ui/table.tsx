import type { CSSProperties, ReactNode } from 'react';

/** On a phone each row of a `stacking-table` becomes a block, whose cells take their headings from this style. */
export function headingsOf(header: readonly string[]): CSSProperties {
  return Object.fromEntries(header.map((name, at) => [`--heading-${at + 1}`, JSON.stringify(name)]));
}

export function Table({
  label,
  header,
  children,
}: {
  label: string;
  header: readonly string[];
  children: ReactNode;
}): ReactNode {
  return (
    <table
      aria-label={label}
      style={headingsOf(header)}
      className="stacking-table w-full text-left [&_td]:px-3 [&_td]:py-2 [&_td]:align-top [&_td]:wrap-anywhere"
    >
      <thead className="border-b bg-canvas text-muted text-xs">
        <tr>
          {header.map((name) => (
            <th key={name} scope="col" className="whitespace-nowrap px-3 py-2 font-medium">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody className="divide-y">{children}</tbody>
    </table>
  );
}
