import { Fragment, type ReactNode } from 'react';

/** Text that is never cut. Its names wrap after an underscore, a dot or a slash, and elsewhere only if they must. */
export function WholeName({ children }: { children: string }): ReactNode {
  return (
    <span className="wrap-anywhere">
      {children.split(/(?<=[_./])(?=[^_./\s])/).map((piece, at) => (
        <Fragment key={at}>
          {at > 0 && <wbr />}
          {piece}
        </Fragment>
      ))}
    </span>
  );
}
