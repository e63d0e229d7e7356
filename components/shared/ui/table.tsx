import type { ReactNode } from 'react';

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
      className="w-full text-left [&_td]:px-3 [&_td]:py-2 [&_td]:align-top [&_td]:wrap-anywhere"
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
