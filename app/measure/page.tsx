import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Measure a file' };

/** The shell draws this page, as `KeptMeasurePage`. */
export default function MeasureRoute(): null {
  return null;
}
