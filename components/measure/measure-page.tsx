import { FileSpreadsheet } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useMemo, useState } from 'react';
import { usePolicy } from '@/components/policy/use-policy';
import { Button } from '@/components/shared/ui/button';
import { ProgressBar } from '@/components/shared/ui/progress-bar';
import { EmptyState } from '@/components/shared/ui/states';
import { useNotify } from '@/components/shared/ui/toast';
import { EngineClient, type Watcher } from './engine-client';
import { FailureNotice } from './failure-notice';
import { FileBar } from './file-bar';
import { ReadingFields } from './reading-fields';
import { fetchSample, type Sample } from './samples';
import { StartScreen } from './start-screen';
import { useFileDrop } from './use-file-drop';
import { useJob } from './use-job';
import { Workbench } from './workbench';
import { checkFileSize } from './worker/limits';
import type { ChosenFile } from './workspace';

// Nothing here is kept in the URL, since an address is sent to the server and column names must not be.

export function MeasurePage(): ReactNode {
  const notify = useNotify();
  const policy = usePolicy();
  const [engine] = useState(() => new EngineClient());
  const [chosen, setChosen] = useState<ChosenFile | null>(null);
  // The worker holds an open file, and so stays until the page is shown again.
  const leave = useEffectEvent(() => void (chosen || engine.end()));
  useEffect(() => {
    engine.warmUp();
    return () => leave();
  }, [engine]);

  const pii = policy?.pii;
  const opening = useJob(
    useMemo(() => {
      if (!chosen || !pii) return null;
      return async (watcher: Watcher) => {
        checkFileSize(chosen.file);
        return engine.run(watcher, (jobs, id) => jobs.open(id, chosen.file, chosen.reading ?? {}, pii));
      };
    }, [engine, chosen, pii]),
  );
  const opened = opening.isRunning ? undefined : opening.result;

  /** Only ending the worker interrupts DuckDB, or gives its memory back. */
  const close = (): void => {
    engine.end();
    engine.warmUp();
    setChosen(null);
  };
  const choose = (next: ChosenFile): void => {
    if (opening.isRunning) close();
    setChosen(next);
  };
  const chooseFile = (file: File): void => choose({ file });
  const chooseSample = (sample: Sample): Promise<void> =>
    fetchSample(sample).then(
      (file) => choose({ file, isSample: true }),
      () => notify({ text: 'The sample could not be loaded. Is the console running?', isError: true }),
    );
  const isDropping = useFileDrop(([file, ...others]) => {
    if (others.length > 0) notify({ text: 'Drop one file at a time.', isError: true });
    else if (file) chooseFile(file);
  });

  return (
    <>
      <FileBar chosen={opened ? chosen : null} onFile={chooseFile} onSample={chooseSample} onClose={close} />
      <div className="relative md:flex md:min-h-0 md:flex-1 print:block">
        {chosen && opened && policy ? (
          <Workbench
            engine={engine}
            chosen={chosen}
            opened={opened}
            policy={policy.measure}
            onChoose={choose}
          />
        ) : (
          <div className="flex-1 overflow-y-auto">
            {chosen && !opening.failure ? (
              <EmptyState
                icon={FileSpreadsheet}
                title={`Opening ${chosen.file.name}`}
                action={<Button onClick={close}>Cancel</Button>}
              >
                <ProgressBar
                  {...(opening.progress ?? {
                    label: policy ? 'Starting the engine' : 'Waiting for the console',
                    fraction: 0,
                  })}
                />
              </EmptyState>
            ) : (
              <StartScreen onFile={chooseFile} onSample={chooseSample}>
                {chosen && opening.failure && (
                  <>
                    <FailureNotice failure={opening.failure} fileName={chosen.file.name} />
                    {!opening.failure.needsCommandLine && (
                      <ReadingFields
                        engine={engine}
                        chosen={chosen}
                        onChoose={choose}
                        className="md:grid-cols-2"
                      />
                    )}
                  </>
                )}
              </StartScreen>
            )}
          </div>
        )}
        {isDropping && (
          <p className="pointer-events-none absolute inset-3 z-20 flex items-center justify-center rounded-xl border-2 border-accent border-dashed bg-accent-soft/95 font-semibold text-accent text-base">
            Drop it to measure it
          </p>
        )}
      </div>
    </>
  );
}
