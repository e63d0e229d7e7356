import dynamic from 'next/dynamic';
import { usePathname } from 'next/navigation';
import { Activity, type ReactNode, useState } from 'react';
import { MEASURE_ROUTE } from '@/components/shared/routes';
import { Loading } from '@/components/shared/ui/states';

// Drawn by the server, it would offer a file input that nothing listens to yet.
const MeasurePage = dynamic(async () => (await import('./measure-page')).MeasurePage, {
  ssr: false,
  loading: Loading,
});

/**
 * The Measure page, which is hidden rather than removed when it is left. Nothing about a file may be
 * stored, so the memory of this page is the only place where the work on it can wait.
 */
export function KeptMeasurePage(): ReactNode {
  const isShown = usePathname() === MEASURE_ROUTE;
  const [wasShown, setWasShown] = useState(isShown);
  if (isShown && !wasShown) setWasShown(true);
  return <Activity mode={isShown ? 'visible' : 'hidden'}>{wasShown && <MeasurePage />}</Activity>;
}
